// Prints the package's public API, an item a line, from its declarations in dist/. `api/check` compares that.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'vite';

const lines = new Set();
const seen = new Set();
const files = new Map();

function parsed(path) {
  if (!files.has(path)) {
    const text = readFileSync(path.replace(/\.[jt]s$/, '.d.ts'), 'utf8');
    files.set(path, { text, statements: parseSync('file.d.ts', text).program.body });
  }
  return files.get(path);
}

/** Lists what a name means in a file, and the package's other types that it leads to. */
function list(path, name) {
  if (seen.has(path + name)) return;
  seen.add(path + name);
  const { text, statements } = parsed(path);
  const source = (start, end) =>
    text
      .slice(start, end)
      .replace(/\/\*.*?\*\//gs, '')
      .replace(/\s+/g, ' ')
      .trim();
  for (const statement of statements) {
    const from = statement.source?.value;
    const link = statement.specifiers?.find((it) => (it.exported ?? it.local).name === name);
    if (link && from?.startsWith('.')) list(join(path, '..', from), (link.imported ?? link.local).name);

    const node = statement.declaration ?? statement;
    if ((node.declarations?.[0] ?? node).id?.name !== name) continue;
    const add = (line) => lines.add(line.replace(/\bdeclare |;$/g, ''));
    const union = node.typeAnnotation?.types && node.typeAnnotation.type === 'TSUnionType';
    if (union) {
      for (const member of node.typeAnnotation.types)
        add(`type ${name} | ${source(member.start, member.end)}`);
    } else if (node.body?.body) {
      add(source(node.start, node.body.start));
      const isPublic = (member) =>
        member.key?.type !== 'PrivateIdentifier' && member.accessibility !== 'private';
      for (const member of node.body.body.filter(isPublic))
        add(`${name}: ${source(member.start, member.end)}`);
    } else {
      add(source(node.start, node.end));
    }
    for (const [type] of source(node.start, node.end).matchAll(/\b[A-Z]\w*/g)) list(path, type);
  }
}

for (const [module, entry] of Object.entries({ pick3d: 'index.js', 'pick3d/three': 'three/index.js' })) {
  const path = join(import.meta.dirname, '../dist', entry);
  for (const { specifiers = [], exportKind } of parsed(path).statements) {
    for (const { exported, ...specifier } of specifiers) {
      const isType = exportKind === 'type' || specifier.exportKind === 'type';
      lines.add(`export ${isType ? 'type ' : ''}${exported.name} from ${module}`);
      list(path, exported.name);
    }
  }
}
console.log([...lines].toSorted().join('\n'));
