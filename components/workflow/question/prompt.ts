/** A prompt's first paragraph is the question, and heads it wherever it is listed. */
export function splitPrompt(prompt: string): [question: string, rest: string] {
  const text = prompt.trim()
  const at = text.search(/\n\s*\n/)
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at).trim()]
}
