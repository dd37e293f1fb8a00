// Turns the patterns of `where` into conditions for the core to test.
import type { Core } from '../core/core.js';
import * as abi from '../generated/exports.js';
import type { Codec } from '../schema/codec.js';
import type { Data } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import type { Binding } from '../schema/registry.js';

/** A `stoa_condition`, before its value is staged. */
export interface Condition {
  component: number;
  codec: Codec;
  offset: number;
  data: Data;
  nested: number;
}

/** One condition for each field that the pattern gives. */
export function conditionsOf({ id, codec, definition }: Binding, pattern: unknown): Condition[] {
  codec.checkSmall(definition.name);
  const conditions: Condition[] = [];

  function visit(codec: Codec, offset: number, data: Data): void {
    const parts = data as Data[];
    if (codec.kind === abi.KIND_RECORD) {
      parts.forEach((field, at) => {
        if (field !== undefined) visit(codec.children[at], offset + codec.offsets[at], field);
      });
    } else if (codec.kind === abi.KIND_ARRAY) {
      visitElements(codec, offset, parts);
    } else if (codec.kind !== abi.KIND_TAG) {
      const condition = { component: id, codec, offset, data, nested: 0 };
      const count = conditions.push(condition);
      if (codec.kind === abi.KIND_LIST) visitElements(codec, 0, parts);
      condition.nested = conditions.length - count;
    }
  }

  function visitElements(codec: Codec, offset: number, elements: Data[]): void {
    elements.forEach((element, at) => {
      visit(codec.children[0], offset + at * codec.stride, element);
    });
  }

  visit(codec, 0, normalize(codec.node, pattern, Mode.Pattern, definition.name));
  return conditions;
}

/** Stages conditions, and returns the address of their array. */
export function stageConditions(core: Core, conditions: readonly Condition[]): number {
  const start = core.scratch.allocate(conditions.length * abi.CONDITION_SIZE);
  conditions.forEach(({ component, codec, offset, data, nested }, index) => {
    const address = start + index * abi.CONDITION_SIZE;
    const isList = codec.kind === abi.KIND_LIST;
    core.setWord(address + abi.CONDITION_COMPONENT, component);
    core.setWord(address + abi.CONDITION_TYPE, codec.type);
    core.setWord(address + abi.CONDITION_OFFSET, offset);
    core.setWord(address + abi.CONDITION_VALUE, isList ? 0 : codec.stage(data));
    core.setWord(address + abi.CONDITION_LENGTH, isList ? (data as Data[]).length : 0);
    core.setWord(address + abi.CONDITION_NESTED, nested);
  });
  return start;
}
