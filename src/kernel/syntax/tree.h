// The syntax tree of a kernel and of the functions that it uses.
#ifndef STOA_TREE_H
#define STOA_TREE_H

#include "base/array.h"
#include "kernel/syntax/lexer.h"

// The position of a node. 0 is none.
typedef uint32_t stoa_syntax;

// The comments name the parts in order. One in the plural is a list, linked by `next`.
typedef enum stoa_node_kind {
    STOA_NODE_NUMBER,
    STOA_NODE_STRING,
    STOA_NODE_NAME,
    STOA_NODE_OBJECT,   // properties; also a pattern
    STOA_NODE_PROPERTY, // value; the token is the key
    STOA_NODE_ARRAY,    // elements; also a pattern
    STOA_NODE_SPREAD,   // value
    STOA_NODE_FUNCTION, // parameters, body, (none), declared names; a token that is a name names it
    STOA_NODE_MEMBER,   // object; the token is the member's name
    STOA_NODE_INDEX,    // object, index
    STOA_NODE_CALL,     // callee, arguments
    STOA_NODE_UNARY,    // operand
    STOA_NODE_CHAIN,    // first operand, links; a list, since a sum may have thousands of terms
    STOA_NODE_LINK,     // operand; the token is a binary operator or a comma
    STOA_NODE_CHOICE,   // condition, if true, if false
    STOA_NODE_ASSIGN,   // target, value; in a pattern, the value is a default
    STOA_NODE_STEP,     // target; the token is ++ or --

    STOA_NODE_BLOCK,       // statements, (none), (none), declared names
    STOA_NODE_DECLARATION, // pattern, value
    STOA_NODE_IF,          // condition, if true, if false
    STOA_NODE_LOOP,        // condition, body, update; the token is for, while or do
    STOA_NODE_EACH,        // pattern, body, what it goes through, declared names
    STOA_NODE_SWITCH,      // cases, subject, (none), declared names
    STOA_NODE_CASE,        // statements, test
    STOA_NODE_LABEL,       // statement
    STOA_NODE_BREAK,       // label
    STOA_NODE_CONTINUE,    // label
    STOA_NODE_RETURN,      // value

    // The names that a scope declares.
    STOA_NODE_CONST,
    STOA_NODE_LET,
    STOA_NODE_VAR,    // or a parameter
    STOA_NODE_HOISTED // function
} stoa_node_kind;

// The binary operators, in the order of stoa_operator.
#define STOA_OPERATORS ", ?? || && | ^ & << >> >>> == === != !== < <= > >= + - * / % ** "

typedef enum stoa_operator {
    STOA_COMMA,
    STOA_COALESCE,
    STOA_LOGICAL_OR,
    STOA_LOGICAL_AND,
    STOA_BITS_OR,
    STOA_BITS_XOR,
    STOA_BITS_AND,
    STOA_BITS_LEFT,
    STOA_BITS_RIGHT,
    STOA_BITS_RIGHT_UNSIGNED,
    STOA_EQUAL,
    STOA_STRICTLY_EQUAL,
    STOA_UNEQUAL,
    STOA_STRICTLY_UNEQUAL,
    STOA_BELOW,
    STOA_AT_MOST,
    STOA_ABOVE,
    STOA_AT_LEAST,
    STOA_PLUS,
    STOA_MINUS,
    STOA_TIMES,
    STOA_OVER,
    STOA_MODULO,
    STOA_POWER,
    STOA_REPLACE // of a plain assignment
} stoa_operator;

enum {
    STOA_DECLARED_NAMES = 3, // the part
    // Statements that are parsed first are in this node, which follows that of their function.
    STOA_OUTERMOST_BLOCK = 2
};

typedef struct stoa_node {
    stoa_token token;
    union {
        stoa_syntax parts[4];
        double number;
    };
    stoa_syntax next;
    uint8_t kind;
    uint8_t operation; // a stoa_operator, in a link, an assignment or a step
    bool is_optional;  // a member, an index or a call that follows a ?.
    bool is_postfix;   // of a step
} stoa_node;

// A zeroed one with a context is empty. It points into the code that it was read from.
typedef struct stoa_tree {
    stoa_context *context;
    STOA_ARRAY(stoa_node) nodes;
    STOA_ARRAY(stoa_source) sources;
} stoa_tree;

// Adds a piece of code: one function, or else statements, which become a function's body. `name`
// is as in stoa_source.
stoa_status stoa_tree_parse(stoa_tree *tree, const char *code, uint32_t size, const char *name,
                            bool is_function, stoa_syntax *function);
void stoa_tree_free(stoa_tree *tree);

// Puts a token's place in the latest failure.
STOA_COLD void stoa_tree_point_at(const stoa_tree *tree, const stoa_token *token);

// Whether it is a word of JavaScript's, and so no name.
bool stoa_is_reserved(const stoa_token *name);

#endif
