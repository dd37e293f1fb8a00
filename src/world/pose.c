// The change of space is applied to a pose's unscaled axes, and its scale is multiplied in last. So
// a scale of zero loses no rotation, and a negative one keeps its sign.
#include "world/pose.h"

#include "storage/transforms.h"

#include <math.h>
#include <string.h>

// Transforms are floats, so what is smaller than this, relative to its neighbours, is rounding.
static const double NOISE = 1e-6;
static const double PLANE_TOLERANCE = 1e-4;

// Where each part lies among a pose's fields.
enum {
    ANGLE = 2,
    SCALE_2D = 3,
    QUATERNION = 3,
    SCALE_3D = 7,
    ORIGIN = 3
};

static double dot(const double *left, const double *right) {
    return left[0] * right[0] + left[1] * right[1] + left[2] * right[2];
}

static double length_of(const double *vector) {
    return sqrt(dot(vector, vector));
}

static void add_scaled(double *sum, const double *vector, double factor) {
    for (int axis = 0; axis < 3; axis++) {
        sum[axis] += vector[axis] * factor;
    }
}

// The volume that three vectors span, which is negative if they are mirrored.
static double volume_of(const double *x, const double *y, const double *z) {
    const double normal[3] = {y[1] * z[2] - y[2] * z[1], y[2] * z[0] - y[0] * z[2],
                              y[0] * z[1] - y[1] * z[0]};
    return dot(x, normal);
}

static int dimensions_of(const stoa_pose *pose) {
    return pose->component == STOA_TRANSFORM ? 3 : 2;
}

static int scale_field(const stoa_pose *pose, int axis) {
    return (pose->component == STOA_TRANSFORM ? SCALE_3D : SCALE_2D) + axis;
}

// The space of a pose, but for its scale.
static stoa_space unscaled(const stoa_pose *pose) {
    const float *fields = pose->fields;
    if (pose->component == STOA_TRANSFORM2) {
        float sine;
        float cosine;
        stoa_sine_and_cosine(fields[ANGLE], &sine, &cosine);
        return (stoa_space){
            {{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}, {fields[0], fields[1], 0}}};
    }
    double x = fields[QUATERNION];
    double y = fields[QUATERNION + 1];
    double z = fields[QUATERNION + 2];
    double w = fields[QUATERNION + 3];
    return (stoa_space){{
        {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
        {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
        {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)},
        {fields[0], fields[1], fields[2]},
    }};
}

static void multiply(const stoa_space *outer, stoa_space *space) {
    stoa_space product = {0};
    add_scaled(product.columns[ORIGIN], outer->columns[ORIGIN], 1);
    for (int column = 0; column < 4; column++) {
        for (int axis = 0; axis < 3; axis++) {
            add_scaled(product.columns[column], outer->columns[axis], space->columns[column][axis]);
        }
    }
    *space = product;
}

void stoa_space_inherit(const stoa_pose *parent, stoa_space *space) {
    for (int column = 0; column < 4; column++) {
        for (int axis = 0; axis < dimensions_of(parent); axis++) {
            space->columns[column][axis] *= parent->fields[scale_field(parent, axis)];
        }
    }
    stoa_space outer = unscaled(parent);
    multiply(&outer, space);
}

// Undoes multiply() by Cramer's rule. False if `outer` is flat, and so cannot be undone.
static bool divide(const stoa_space *outer, stoa_space *space) {
    const double *x = outer->columns[0];
    const double *y = outer->columns[1];
    const double *z = outer->columns[2];
    double volume = volume_of(x, y, z);
    if (!(fabs(volume) > NOISE * length_of(x) * length_of(y) * length_of(z))) {
        return false;
    }
    add_scaled(space->columns[ORIGIN], outer->columns[ORIGIN], -1);
    for (int column = 0; column < 4; column++) {
        double *vector = space->columns[column];
        const double solution[3] = {volume_of(vector, y, z) / volume,
                                    volume_of(x, vector, z) / volume,
                                    volume_of(x, y, vector) / volume};
        memcpy(vector, solution, sizeof solution);
    }
    return true;
}

// Makes an axis that is still zero the direction of `vector` at right angles to the others, if it
// has one.
static void try_axis(stoa_space *rotation, int axis, const double *vector) {
    double rest[3] = {vector[0], vector[1], vector[2]};
    for (int other = 0; other < 3; other++) {
        add_scaled(rest, rotation->columns[other], -dot(vector, rotation->columns[other]));
    }
    if (length_of(rotation->columns[axis]) == 0 && length_of(rest) > NOISE * length_of(vector)) {
        add_scaled(rotation->columns[axis], rest, 1 / length_of(rest));
    }
}

// Gram and Schmidt's process, which drops any shear. An axis that was flattened to nothing takes a
// direction that is left, and a mirror is put down to x.
static stoa_space rotation_of(const stoa_space *space) {
    stoa_space rotation = {0};
    for (int axis = 0; axis < 3; axis++) {
        try_axis(&rotation, axis, space->columns[axis]);
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int turn = 0; turn < 3; turn++) {
            try_axis(&rotation, axis, STOA_WORLD_SPACE.columns[(axis + turn) % 3]);
        }
    }
    if (volume_of(rotation.columns[0], rotation.columns[1], rotation.columns[2]) < 0) {
        add_scaled(rotation.columns[0], rotation.columns[0], -2);
    }
    return rotation;
}

// Turns an angle by at most half a turn, until it points along `x`. Each step cubes the error.
static void turn_angle(float *angle, const double *x) {
    const double half_turn = 3.141592653589793;
    for (int step = 0; step < 6; step++) {
        float sine;
        float cosine;
        stoa_sine_and_cosine(*angle, &sine, &cosine);
        double ahead = x[1] * cosine - x[0] * sine;
        bool is_behind = x[0] * cosine + x[1] * sine < 0;
        *angle = (float)(*angle + (is_behind ? copysign(half_turn, ahead) - ahead : ahead));
    }
}

// Of the rotation's two quaternions it takes the nearer, so that interpolation goes the short way.
static void turn_quaternion(float *quaternion, const stoa_space *rotation) {
    const double *x = rotation->columns[0];
    const double *y = rotation->columns[1];
    const double *z = rotation->columns[2];
    // Each row is the quaternion times four times one of its parts. The longest is the most exact.
    const double rows[4][4] = {
        {1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    };
    int best = 0;
    for (int row = 1; row < 4; row++) {
        best = rows[row][row] > rows[best][best] ? row : best;
    }
    double agreement = 0;
    for (int part = 0; part < 4; part++) {
        agreement += rows[best][part] * quaternion[part];
    }
    double divisor = (agreement < 0 ? -2 : 2) * sqrt(rows[best][best]);
    for (int part = 0; part < 4; part++) {
        quaternion[part] = (float)(rows[best][part] / divisor + 0.0);
    }
}

// Makes a space exactly that of a Transform2. False if it is more than rounding away from one.
static bool flatten(stoa_space *space) {
    memcpy(space->columns[2], STOA_WORLD_SPACE.columns[2], sizeof space->columns[2]);
    for (int column = 0; column < 4; column++) {
        double *vector = space->columns[column];
        if (column == 2) {
            continue;
        }
        if (fabs(vector[2]) > PLANE_TOLERANCE * (length_of(vector) + (column == ORIGIN))) {
            return false;
        }
        vector[2] = 0;
    }
    return true;
}

static void turn_and_scale(stoa_pose *pose, const stoa_space *space) {
    stoa_space rotation = rotation_of(space);
    if (pose->component == STOA_TRANSFORM) {
        turn_quaternion(&pose->fields[QUATERNION], &rotation);
    } else {
        turn_angle(&pose->fields[ANGLE], rotation.columns[0]);
    }
    for (int axis = 0; axis < dimensions_of(pose); axis++) {
        float *scale = &pose->fields[scale_field(pose, axis)];
        *scale = (float)(*scale * dot(rotation.columns[axis], space->columns[axis]) + 0.0);
    }
}

static bool have_equal_axes(const stoa_space *left, const stoa_space *right) {
    for (int at = 0; at < 9; at++) {
        if (left->columns[at / 3][at % 3] != right->columns[at / 3][at % 3]) {
            return false;
        }
    }
    return true;
}

static stoa_status refuse(stoa_context *context, const char *reason) {
    return STOA_FAIL(context, STOA_ERROR_SHAPE, "The child cannot stay where it is: %s.", reason);
}

stoa_status stoa_pose_transfer(stoa_context *context, const stoa_space *from, const stoa_space *to,
                               stoa_pose *pose) {
    stoa_space space = unscaled(pose);
    multiply(from, &space);
    if (!divide(to, &space)) {
        return refuse(context, "its new parent has a scale of zero in the world, or a transform "
                               "that is not finite. Attach it first, and scale the parent after");
    }
    if (pose->component == STOA_TRANSFORM2 && !flatten(&space)) {
        return refuse(context, "it is outside its new parent's plane. Give it a Transform in place "
                               "of its Transform2");
    }
    for (int axis = 0; axis < dimensions_of(pose); axis++) {
        pose->fields[axis] = (float)(space.columns[ORIGIN][axis] + 0.0);
    }
    // Between parents that differ only in position, rotation and scale keep their very bits.
    if (!have_equal_axes(from, to)) {
        turn_and_scale(pose, &space);
    }
    for (int at = 0; at < scale_field(pose, dimensions_of(pose)); at++) {
        if (!isfinite(pose->fields[at])) {
            return refuse(context, "its transform would not be finite. Check its own, and those "
                                   "above it, for NaN and infinities");
        }
    }
    return STOA_OK;
}
