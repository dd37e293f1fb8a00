// Converts between JavaScript values and the packed values of one world.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import type { FrozenCopies } from './frozen.js';
import { readJson, stageJson } from './json.js';
import type { Data, TypeNode } from './node.js';
import { setField } from './normalize.js';
import { isNumeric, loadNumber, storeNumber } from './numbers.js';
import type { HostObjects } from './objects.js';
import { COPIES } from './small/packer-copies.js';
import type { Packer } from './small/packer.js';
import { Pool } from './small/pool.js';

/** What codecs need from their world. */
export interface CodecHost {
  readonly core: Core;
  readonly objects: HostObjects;
  readonly frozen: FrozenCopies;
  /** The handle of a key that must be in use. */
  keyed(key: string): number;
}

/** One bit each in a small integer. */
const MOST_FLAT_FIELDS = 30;

const packers = /* @__PURE__ */ new Pool(COPIES);

/** One type in one world, with the layout that the core gave it. */
export class Codec {
  readonly kind: number;
  /** The core's id for the type. */
  readonly type: number;
  readonly size: number;
  readonly children: readonly Codec[];
  /** Where a record's fields start, or the value in a map's item. */
  readonly offsets: readonly number[];
  /** The size of an element of an array, or of an item of a list or a map. */
  readonly stride: number;
  /** Whether this is a record of a few scalars, which need no staging. */
  readonly isFlat: boolean;
  /** How many bytes no field covers. They must be zero for equal values to be equal. */
  private readonly padding: number;
  private readonly core: Core;
  readonly packer: Packer | undefined;
  /** Copying an object with the right fields is quicker than adding them one by one. */
  private readonly template: Record<string, unknown>;

  /** Declares the type to the core. */
  constructor(
    private readonly host: CodecHost,
    readonly node: TypeNode,
  ) {
    this.core = host.core;
    this.kind = node.kind;
    this.children = node.children.map((child) => new Codec(host, child));
    this.type = this.declare();
    const { exports } = host.core;
    const item = exports.type_item(this.type);
    this.size = exports.type_size(this.type);
    this.stride = this.kind === abi.KIND_ARRAY ? this.children[0].size : exports.type_size(item);
    this.offsets = this.children.map((_, field) =>
      this.kind === abi.KIND_MAP
        ? exports.type_offset(item, 1)
        : exports.type_offset(this.type, field),
    );
    const isScalar = ({ kind }: Codec) =>
      (kind >= abi.KIND_F32 && kind <= abi.KIND_BOOL) || kind === abi.KIND_ENUM;
    const hasFewFields = this.children.length > 0 && this.children.length <= MOST_FLAT_FIELDS;
    this.isFlat = this.kind === abi.KIND_RECORD && hasFewFields && this.children.every(isScalar);
    const covered = this.children.reduce((size, child) => size + child.size - child.padding, 0);
    const parts = this.kind === abi.KIND_ARRAY ? node.length : 1;
    const isComposite = this.kind === abi.KIND_RECORD || this.kind === abi.KIND_ARRAY;
    this.padding = isComposite ? this.size - parts * covered : 0;
    const names = this.kind === abi.KIND_RECORD ? node.names : [];
    this.template = Object.fromEntries(names.map((name) => [name, undefined]));
    this.packer = node.isSmall ? (node.packer ??= this.findPacker()) : undefined;
  }

  private findPacker(): Packer | undefined {
    const fields = this.node.names.map((name, at) => {
      return { name, kind: this.children[at].kind, offset: this.offsets[at] };
    });
    return packers.take(JSON.stringify(fields), fields);
  }

  private declare(): number {
    const { core, node, children } = this;
    const { checked, scratch, result } = core;
    if (this.kind === abi.KIND_RECORD) {
      const fields = scratch.allocate(children.length * abi.FIELD_SIZE);
      children.forEach((child, at) => {
        core.setWord(fields + at * abi.FIELD_SIZE + abi.FIELD_NAME, scratch.name(node.names[at]));
        core.setWord(fields + at * abi.FIELD_SIZE + abi.FIELD_TYPE, child.type);
      });
      checked.type_record(fields, children.length, result);
    } else if (this.kind === abi.KIND_ENUM) {
      checked.type_enum(scratch.names(node.names), node.names.length, result);
    } else if (this.kind === abi.KIND_ARRAY) {
      checked.type_array(children[0].type, node.length, result);
    } else if (this.kind === abi.KIND_LIST) {
      checked.type_list(children[0].type, result);
    } else if (this.kind === abi.KIND_MAP) {
      checked.type_map(children[0].type, result);
    } else if (node.defaulted) {
      const value = scratch.allocate(8);
      this.write(value, node.initial);
      checked.type_default(this.kind, value, result);
    } else {
      // The id of a plain type is its kind.
      return this.kind;
    }
    return core.word(result);
  }

  /** Whether only a resource can have this type. */
  get isLarge(): boolean {
    return this.size > abi.MAX_VALUE_SIZE;
  }

  /** Throws the core's error for a large component, before anything of its size is staged. */
  checkSmall(name: string): void {
    if (this.isLarge) this.refuse(name);
  }

  private refuse(name: string): void {
    this.core.checked.host_refuse_large(this.core.scratch.name(name), this.size);
  }

  /** Packs normalized data in the scratch, and returns its address. */
  stage(data: Data): number {
    const address = this.core.scratch.allocate(this.size);
    this.writeWhole(address, data);
    return address;
  }

  /** Packs normalized data that has every field over whatever is at `address`. */
  writeWhole(address: number, data: Data): void {
    if (this.padding > 0) this.clear(address);
    this.write(address, data);
  }

  private clear(address: number): void {
    const { u8 } = this.core;
    // For a few bytes, a call to `fill` costs more than the loop.
    for (let at = address; at < address + this.size; at++) u8[at] = 0;
  }

  /**
   * Packs normalized data at `address`, skipping the fields of a record that are undefined.
   * Returns a bit for each of its first fields that was given.
   */
  write(address: number, data: Data): number {
    const { packer } = this;
    if (packer !== undefined) return packer.write(this.core, address, data as Data[]);
    if (this.kind === abi.KIND_RECORD) return this.writeFields(address, data as Data[]);
    if (isNumeric(this.kind)) return storeNumber(this.core, this.kind, address, data);
    this.writeLeaf(address, data);
    return 1;
  }

  private writeFields(address: number, fields: Data[]): number {
    const { children, offsets } = this;
    let given = 0;
    for (let at = 0; at < children.length; at++) {
      if (fields[at] === undefined) continue;
      children[at].write(address + offsets[at], fields[at]);
      given |= 1 << at;
    }
    return given;
  }

  private writeLeaf(address: number, data: Data): void {
    const { core } = this;
    switch (this.kind) {
      case abi.KIND_TAG:
        return;
      case abi.KIND_ENTITY:
        core.setDouble(
          address,
          typeof data === 'string' ? this.host.keyed(data) : (data as number),
        );
        return;
      case abi.KIND_STRING:
        core.setWord(address, core.scratch.textRef(abi.TYPE_STRING, data as string));
        return;
      case abi.KIND_OBJECT:
        core.setWord(address, this.host.objects.stage(data as object | null));
        return;
      case abi.KIND_JSON:
        core.setWord(address, stageJson(core, data));
        return;
      case abi.KIND_LIST:
      case abi.KIND_MAP:
        core.setWord(address, this.stageItems(data as Data[]));
        return;
      case abi.KIND_ARRAY:
        this.writeElements(address, data as Data[]);
        return;
      default:
        if (this.size === 1) core.u8[address] = data as number;
        else core.u16[address >> 1] = data as number;
    }
  }

  private writeElements(address: number, elements: Data[]): void {
    const { core, stride } = this;
    if (ArrayBuffer.isView(elements)) {
      core.u8.set(new Uint8Array(elements.buffer), address);
      return;
    }
    for (let at = 0; at < elements.length; at++) {
      this.children[0].write(address + at * stride, elements[at]);
    }
    // Defaults that are one element fill the array by doubling.
    for (let done = elements.length; done < this.node.length; done *= 2) {
      const count = Math.min(done, this.node.length - done);
      core.u8.copyWithin(address + done * stride, address, address + count * stride);
    }
  }

  private stageItems(data: Data[]): number {
    const { core, stride } = this;
    const keyed = this.kind === abi.KIND_MAP;
    const size = (keyed ? data.length / 2 : data.length) * stride;
    // Refs are equal when their bytes are, so padding must be zero.
    const content = core.scratch.zeroed(size);
    if (!keyed) this.writeElements(content, data);
    for (let at = 0; keyed && at < data.length; at += 2) {
      const item = content + (at / 2) * stride;
      core.setWord(item, core.scratch.textRef(abi.TYPE_STRING, data[at] as string));
      this.children[0].write(item + this.offsets[0], data[at + 1]);
    }
    return core.scratch.ref(this.type, content, size);
  }

  /** Copies the packed value at `address`. Host objects are never frozen. */
  read(address: number, frozen = false): unknown {
    if (this.kind !== abi.KIND_RECORD) return this.readLeaf(address, frozen);
    const value = this.packer?.read(this.core, address) ?? this.readFields(address, frozen);
    return frozen ? Object.freeze(value) : value;
  }

  private readFields(address: number, frozen: boolean): object {
    const { children, offsets } = this;
    const { names } = this.node;
    const value = { ...this.template };
    for (let at = 0; at < children.length; at++) {
      value[names[at]] = children[at].read(address + offsets[at], frozen);
    }
    return value;
  }

  private readLeaf(address: number, frozen: boolean): unknown {
    const { core } = this;
    if (isNumeric(this.kind)) return loadNumber(core, this.kind, address);
    switch (this.kind) {
      case abi.KIND_TAG:
        return true;
      case abi.KIND_ENTITY:
        return core.double(address);
      case abi.KIND_BOOL:
        return core.u8[address] !== 0;
      case abi.KIND_ENUM:
        return this.enumName(this.size === 1 ? core.u8[address] : core.u16[address >> 1]);
      case abi.KIND_ARRAY:
        return this.readElements(address, this.size, frozen);
      default:
        return frozen && this.kind !== abi.KIND_OBJECT
          ? this.host.frozen.of(core.word(address), this)
          : this.readRef(core.word(address), frozen);
    }
  }

  /** A column can be given any number, and one past the names reads as the first. */
  enumName(position: number): string {
    const { names } = this.node;
    return names[position < names.length ? position : 0];
  }

  private readElements(address: number, size: number, frozen: boolean): unknown {
    const { children, stride } = this;
    // Growing to millions of elements would copy them many times.
    const elements = new Array<unknown>(size / stride);
    for (let at = 0; at < elements.length; at++) {
      elements[at] = children[0].read(address + at * stride, frozen);
    }
    return frozen ? Object.freeze(elements) : elements;
  }

  /** Copies the value behind a ref of this type. */
  readRef(ref: number, frozen: boolean): unknown {
    const { core } = this;
    if (this.kind === abi.KIND_STRING) return core.textOf(ref);
    if (this.kind === abi.KIND_OBJECT) return this.host.objects.get(ref);
    if (this.kind === abi.KIND_JSON) return readJson(core, ref, frozen);
    const content = core.exports.ref_content(ref);
    const size = core.exports.ref_size(ref);
    if (this.kind === abi.KIND_LIST) return this.readElements(content, size, frozen);
    const map = {};
    for (let item = content; item < content + size; item += this.stride) {
      const value = this.children[0].read(item + this.offsets[0], frozen);
      setField(map, core.textOf(core.word(item)), value);
    }
    return frozen ? Object.freeze(map) : map;
  }
}
