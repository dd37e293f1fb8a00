// The names that statements declare and export.
import type { AnyNode, Identifier, Literal } from 'acorn';

/** A name in an import or an export, which may be written as a string. */
export function nameOf(node: Identifier | Literal): string {
  return node.type === 'Identifier' ? node.name : String(node.value);
}

/** The variables that a declaration, or a pattern in one, makes. */
export function declaredBy(node: AnyNode | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id }) => declaredBy(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return declaredBy(node.id);
    case 'ObjectPattern':
      return node.properties.flatMap(declaredBy);
    case 'ArrayPattern':
      return node.elements.flatMap(declaredBy);
    case 'Property':
      return declaredBy(node.value);
    case 'AssignmentPattern':
      return declaredBy(node.left);
    case 'RestElement':
      return declaredBy(node.argument);
    default:
      return [];
  }
}

/** The names that a statement exports. `offered` are those of the module that it names, if any. */
export function exportedBy(node: AnyNode, offered: string[] = []): string[] {
  switch (node.type) {
    case 'ExportDefaultDeclaration':
      return ['default'];
    case 'ExportAllDeclaration':
      return node.exported ? [nameOf(node.exported)] : offered.filter((name) => name !== 'default');
    case 'ExportNamedDeclaration':
      return [
        ...declaredBy(node.declaration),
        ...node.specifiers.map(({ exported }) => nameOf(exported)),
      ];
    default:
      return [];
  }
}
