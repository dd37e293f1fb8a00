// Puts the editor's questions to TypeScript's language service, and makes plain data of the answers.
import ts from 'typescript';
import { pathOf } from './project.js';
import type { Description, Mistake, Questions, Span } from './protocol.js';
import { signatureOf } from './signature.js';

/** More than these help nobody, and a shared file can have any number. */
const MOST_MISTAKES = 100;
const PREFERENCES: ts.UserPreferences = { importModuleSpecifierEnding: 'js' };

function spanOf({ start, length }: ts.TextSpan): Span {
  return { from: start, to: start + length };
}

function mistakeOf({ start = 0, length = 0, messageText }: ts.Diagnostic): Mistake {
  const message = ts.flattenDiagnosticMessageText(messageText, '\n');
  return { ...spanOf({ start, length }), message };
}

function descriptionOf(found: ts.QuickInfo | ts.CompletionEntryDetails): Description {
  const tags = (found.tags ?? []).map(
    ({ name, text }) => `@${name} ${ts.displayPartsToString(text)}`,
  );
  // The comment was wrapped for its own file, not for a tooltip.
  const comment = ts.displayPartsToString(found.documentation).replace(/(?<=.)\n(?=[^\s-])/g, ' ');
  return {
    signature: signatureOf(found.displayParts),
    documentation: [comment, ...tags].join('\n').trim(),
  };
}

/** The answers of a service. */
export function answersOf(service: ts.LanguageService): Questions {
  return {
    mistakes(script) {
      const path = pathOf(script);
      return [...service.getSyntacticDiagnostics(path), ...service.getSemanticDiagnostics(path)]
        .slice(0, MOST_MISTAKES)
        .map(mistakeOf);
    },

    suggest(script, offset, trigger) {
      const found = service.getCompletionsAtPosition(pathOf(script), offset, {
        ...PREFERENCES,
        triggerCharacter: trigger as ts.CompletionsTriggerCharacter | undefined,
      });
      // In JavaScript the service adds every word of the file, as a guess of the kind `warning`.
      const entries = found?.entries.filter(({ kind }) => kind !== ts.ScriptElementKind.warning);
      if (!entries?.length) return undefined;
      return {
        from: (entries[0].replacementSpan ?? found?.optionalReplacementSpan)?.start,
        names: entries.map(({ name, kind, sortText }) => ({ name, kind, rank: sortText })),
      };
    },

    describeSuggestion(script, offset, name) {
      const found = service.getCompletionEntryDetails(
        pathOf(script),
        offset,
        name,
        undefined,
        undefined,
        PREFERENCES,
        undefined,
      );
      return found && descriptionOf(found);
    },

    describe(script, offset) {
      const found = service.getQuickInfoAtPosition(pathOf(script), offset);
      return found && { ...descriptionOf(found), ...spanOf(found.textSpan) };
    },
  };
}
