const LONGEST_SLUG = 60

/** A text's words in any script, joined with hyphens. Empty if it has none. */
export function slugOf(text: string): string {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? []
  return [...words.join('-')].slice(0, LONGEST_SLUG).join('').replace(/-$/, '')
}

/** An upload's name, fit for a text column and a header. */
export function storableFileName(name: string): string {
  return name.toWellFormed().replace(/\p{Cc}/gu, '\uFFFD')
}

/** What systems and spreadsheets leave in a folder. */
export function isLitter(path: string): boolean {
  return /(^|\/)(|\.DS_Store|Thumbs\.db|desktop\.ini|(\._|~\$|\.~)[^/]*)$/i.test(path)
}
