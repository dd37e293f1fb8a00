// What the page asks of the worker that holds TypeScript, and what the build gives that worker.
import type { CompilerOptions } from 'typescript';
import type { Files } from '../protocol.js';

/** All that a project is checked against. */
export interface Environment {
  options: CompilerOptions;
  /** Declarations, by absolute path. */
  files: Files;
}

/** A stretch of a script, by its offsets. */
export interface Span {
  from: number;
  to: number;
}

/** Something that TypeScript finds wrong. */
export interface Mistake extends Span {
  message: string;
}

/** A name's type and its doc comment. */
export interface Description {
  signature: string;
  documentation: string;
}

/** The names that could stand at the caret. */
export interface Suggestions {
  /** Where the text that they replace starts, if that may not be the start of the word. */
  from?: number;
  names: { name: string; kind: string; rank: string }[];
}

/** The questions about a script. `trigger` is the sign, if any, whose typing raised the question. */
export interface Questions {
  mistakes(script: string): Mistake[];
  suggest(script: string, offset: number, trigger?: string): Suggestions | undefined;
  describeSuggestion(script: string, offset: number, name: string): Description | undefined;
  describe(script: string, offset: number): (Description & Span) | undefined;
}

/** Each request brings the whole project, so the worker cannot fall out of step with the editor. */
export interface Request {
  files: Files;
  question: keyof Questions;
  given: unknown[];
}
