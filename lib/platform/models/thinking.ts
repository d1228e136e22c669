const OPENING = /^\s*<(think|thinking)>/
const LONGEST_OPENING = '<thinking>'
/** Where the chat template opened the block, the reply has only its end, on a line of its own. */
const BARE_CLOSING = /(?:^|\n)<\/think>[ \t]*(?:\n|$)/

/** Takes apart a reply that opens with a `<think>` block, as it arrives. A tag further on is ordinary text. */
export class Thinking {
  private whole = ''
  private answering = false

  /** The part of `delta` that is answer. */
  add(delta: string): string {
    this.whole += delta
    if (this.answering) return delta
    const start = this.whole.trimStart()
    if (LONGEST_OPENING.startsWith(start) || '<think>'.startsWith(start)) return ''
    const { text } = this.end()
    this.answering = text !== ''
    return text
  }

  end(): { text: string; reasoning: string } {
    const { whole } = this
    const opening = OPENING.exec(whole)
    if (opening) {
      const closing = `</${opening[1]}>`
      const [from, to] = [opening[0].length, whole.indexOf(closing)]
      if (to < 0) return { text: '', reasoning: whole.slice(from) }
      return { text: whole.slice(to + closing.length).trimStart(), reasoning: whole.slice(from, to) }
    }
    const bare = BARE_CLOSING.exec(whole)
    if (!bare || whole.lastIndexOf('<think>', bare.index) >= 0) return { text: whole, reasoning: '' }
    return {
      text: whole.slice(bare.index + bare[0].length).trimStart(),
      reasoning: whole.slice(0, bare.index),
    }
  }
}
