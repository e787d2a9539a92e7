// Finds where in a compiled script each line of the source is, by its source map if it has one.
'use strict';
const { existsSync, readFileSync } = require('fs');
const { SourceMap } = require('module');
const path = require('path');
const { fileURLToPath } = require('url');

const asPath = (url) => (url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, ''));

function mapOf({ file, sourceMapURL }) {
  const [, inline] = /^data:[^,]*base64,(.*)/.exec(sourceMapURL ?? '') ?? [];
  if (inline) return JSON.parse(Buffer.from(inline, 'base64').toString());
  const beside = sourceMapURL && path.resolve(path.dirname(file), sourceMapURL);
  return beside && existsSync(beside) ? JSON.parse(readFileSync(beside, 'utf8')) : null;
}

// Returns a point for each word of the script that comes from a wanted file, in the script's order.
function pointsOf(script, wanted, readSource) {
  const payload = mapOf(script);
  const isOwn = !payload || (wanted.has(script.file) && payload.sources.length === 1);
  const fileOf = (source) => (isOwn ? script.file : path.resolve(path.dirname(script.file), payload.sourceRoot ?? '', asPath(source)));
  if (!(payload?.sources ?? ['']).some((each) => wanted.has(fileOf(each)))) return [];
  const map = payload && new SourceMap(payload);
  const points = [];
  let start = 0;
  readSource().split('\n').forEach((text, row) => {
    let column = -1;
    for (const { index } of text.startsWith('//#') ? [] : text.matchAll(/[\w$]+/g)) {
      const entry = map ? map.findEntry(row, index) : { generatedLine: row, originalSource: '', originalLine: row };
      const file = entry.generatedLine === row && entry.originalSource !== undefined && fileOf(entry.originalSource);
      const isFirst = entry.generatedColumn !== column || !map; // A compiler's helpers follow, unmapped.
      column = entry.generatedColumn;
      if (isFirst && wanted.has(file)) points.push({ offset: start + index, file, line: entry.originalLine + 1 });
    }
    start += text.length + 1;
  });
  return points;
}

module.exports = { asPath, pointsOf };
