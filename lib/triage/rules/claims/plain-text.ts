/** Takes out what could hide a wording from a pattern: full-width forms, invisible marks, Markdown and odd spacing. */
export function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\p{Cf}*`]/gu, '')
    .replaceAll('’', "'")
    .replace(/(?:[^\S\n]|_)+/g, ' ')
    .replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, '')
}
