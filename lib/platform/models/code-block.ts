/** The inside of a reply that is one Markdown code block; any other reply as it is. */
export function unfenced(text: string): string {
  return /^(`{3,})[\w-]*[ \t]*\r?\n(.*)\n\1$/s.exec(text.trim())?.[2] ?? text
}
