/** A generated page. `source` says where to change it. */
export function writePage(title: string, source: string, blocks: string[]): string {
  const note = `<!-- Written by \`npm run docs\` from ${source}. Do not edit. -->`
  return `${[`# ${title}`, note, ...blocks.filter(Boolean)].join('\n\n')}\n`
}

export function writeTable(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return ''
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n')
}

export function listCodes(names: readonly string[]): string {
  return names.map((name) => `\`${name}\``).join(', ')
}
