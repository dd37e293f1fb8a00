// Has TypeDoc write the API reference as one page, in the sections of the guides. Its options are in
// typedoc.json.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { slug } from 'github-slugger';
import { Application, Comment, CommentTag, Converter, ReflectionKind } from 'typedoc';
import { MarkdownTheme } from 'typedoc-plugin-markdown';
import { Failure, ROOT } from './shell.js';

/** @typedef {import('typedoc').DeclarationReflection} Declaration */
/** @typedef {import('typedoc').ProjectReflection} Project */

/** Where the page is kept. */
export const REFERENCE = join(ROOT, 'docs/api.md');

/** An export goes in the first section whose pattern matches `<path of its file>:<name>`. */
const SECTIONS = [
  { title: 'Components', pattern: /schema\/(?!inference|terms)/, guide: 'components.md' },
  { title: 'Verbs and rows', pattern: /verb/, guide: 'queries.md#the-verbs' },
  { title: 'Views', pattern: /views\/|terms|subscriptions/, guide: 'queries.md#views' },
  { title: 'Systems', pattern: /systems\/|ambient|:System|:RunContext/, guide: 'systems.md' },
  { title: 'Kernels and math', pattern: /kernel|math/, guide: 'kernels.md' },
  { title: 'Neighbours', pattern: /spatial/, guide: 'neighbours.md' },
  { title: 'Prefabs, scenes and saves', pattern: /document/, guide: 'scenes.md' },
  { title: 'Snapshots', pattern: /snapshot/, guide: 'rollback.md' },
  { title: 'Threads', pattern: /threads\/|sharing/, guide: 'threads.md' },
  { title: 'Stores and React', pattern: /stores|react/, guide: 'frameworks.md' },
  { title: 'Errors and start-up', pattern: /core\/|features\/init/, guide: 'errors.md' },
  { title: 'Values and their types', pattern: /inference/, guide: 'components.md#types' },
];

/** The section of every other export. It comes first. */
const WORLDS = { title: 'Worlds', guide: 'components.md' };

const OPENING = `# API reference

<!-- Written by \`npm run docs\` from the TSDoc in bindings/ts. Edit that, not this page. -->

Everything here comes from \`stoa-ecs\`, except that \`createPool\` and its options come from
\`stoa-ecs/threads\`, \`WorldProvider\` and the hooks from \`stoa-ecs/react\`, and \`Ambient\` from \`stoa-ecs/ambient\`, which also defines the global \`ecs\`: the \`Verbs\` of the system that is running. \`World\`, \`View\` and the other
classes are exported as types only, apart from \`EcsError\`: functions such as \`createWorld\` make them.

\`Known\` is a world's \`components\`, against which TypeScript checks names. \`Ref\` is the component that a
call names, and \`S\` is a schema. A \`Parts\` is anything that \`spawn\` takes, and a \`ComponentRef\` is a
descriptor or a name. A type that has no entry here is not exported: TypeScript infers it.`;

/** Leaves out the paragraphs that only repeat the signature. */
class BriefTheme extends MarkdownTheme {
  /**
   * @override
   * @param {Parameters<MarkdownTheme['getRenderContext']>[0]} page
   */
  getRenderContext(page) {
    const context = super.getRenderContext(page);
    context.partials.signatureReturns = () => '';
    context.partials.inheritance = () => '';
    return context;
  }
}

/**
 * The members that an export declares, or that its type spells out.
 * @param {Declaration} declaration
 */
function membersOf({ children, type }) {
  const parts = type?.type === 'intersection' ? type.types : [type];
  const literals = parts.filter((part) => part?.type === 'reflection');
  return children ?? literals.flatMap(({ declaration }) => declaration.children ?? []);
}

/**
 * Whether a member would tell a reader nothing: a default constructor, a property whose key is a
 * symbol that nobody can import, or any of an interface whose `@see` says where they are explained.
 * @param {Declaration} member
 */
function isOmitted(member) {
  if (member.kindOf(ReflectionKind.Constructor)) {
    return !isDocumented(member) && !member.signatures?.[0].parameters?.length;
  }
  const hasHiddenKey = member.kindOf(ReflectionKind.Property) && member.name.startsWith('[');
  return hasHiddenKey || member.parent?.comment?.getTag('@see') !== undefined;
}

/**
 * Puts the exports of all entry points on one page, each in its section.
 * @param {Project} project
 */
function arrange(project) {
  for (const entryPoint of project.getChildrenByKind(ReflectionKind.Module)) {
    project.mergeReflections(entryPoint, project);
  }
  // A name that two entry points export is listed once.
  for (const repeated of project.getChildrenByKind(ReflectionKind.Reference)) {
    project.removeReflection(repeated);
  }
  for (const exported of project.children ?? []) {
    const file = project.getSymbolIdFromReflection(exported)?.packagePath;
    const place = `${file}:${exported.name}`;
    const { title } = SECTIONS.find(({ pattern }) => pattern.test(place)) ?? WORLDS;
    exported.comment ??= new Comment();
    exported.comment.blockTags.push(new CommentTag('@category', [{ kind: 'text', text: title }]));
    // The members of a frozen object, such as `t`, are listed only once it is out of its wrapper.
    if (exported.type?.type === 'reference' && exported.type.name === 'Readonly') {
      exported.type = exported.type.typeArguments?.[0];
    }
    for (const member of membersOf(exported).filter(isOmitted)) {
      project.removeReflection(member);
    }
  }
}

/** @param {import('typedoc').Reflection} reflection */
function hasSummary({ comment }) {
  return comment !== undefined && comment.summary.length > 0;
}

/** @param {Declaration} declaration */
function isDocumented(declaration) {
  const signatures = declaration.getAllSignatures();
  return hasSummary(declaration) || (signatures.length > 0 && signatures.every(hasSummary));
}

/**
 * TypeDoc's own check would also ask for a comment on each field of a nested or inferred type.
 * @param {Project} project
 */
function checkDocumented(project) {
  const lacking = (project.children ?? [])
    .flatMap((exported) => [exported, ...membersOf(exported)])
    .filter((declaration) => !isDocumented(declaration))
    .map((declaration) => declaration.getFriendlyFullName().replace('.__type', ''));
  if (lacking.length > 0) {
    throw new Failure(`Give these a TSDoc comment, or mark them @internal: ${lacking.join(', ')}`);
  }
}

/**
 * The text of the page. Fails if an export or a public member has no TSDoc. Needs a build, for the
 * types in bindings/ts/generated.
 * @param {string} [options] the file of TypeDoc's options
 */
export async function referenceText(options = join(ROOT, 'typedoc.json')) {
  const sections = [WORLDS, ...SECTIONS];
  const out = mkdtempSync(join(tmpdir(), 'stoa-reference-'));
  try {
    const typedoc = await Application.bootstrapWithPlugins({
      options,
      categoryOrder: sections.map(({ title }) => title),
      out,
    });
    typedoc.renderer.defineTheme('brief', BriefTheme);
    typedoc.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => arrange(project));
    const project = await typedoc.convert();
    if (!project) {
      throw new Failure('TypeDoc could not read the sources.');
    }
    checkDocumented(project);
    await typedoc.generateOutputs(project);

    const contents = sections.map(
      ({ title, guide }) => `- [${title}](#${slug(title)}), with a [guide](${guide})`,
    );
    return [OPENING, contents.join('\n'), readFileSync(join(out, 'README.md'))].join('\n\n');
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}
