import { createInterface } from 'node:readline'
import { printProgress } from '../output'
import type { Terminal } from './terminal'

/** Prompts go to stderr, which leaves stdout to the result. */
export function openTerminal(): Terminal & { close(): void } {
  const reader = createInterface({ input: process.stdin, output: process.stderr })
  // The iterator keeps lines that are typed ahead of their prompt.
  const lines = reader[Symbol.asyncIterator]()
  let closed = false
  reader.on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  reader.on('close', () => {
    closed = true
  })
  return {
    say: printProgress,
    close: () => reader.close(),
    async ask(prompt) {
      if (!closed) {
        reader.setPrompt(prompt)
        reader.prompt()
      }
      return (await lines.next()).value ?? null
    },
  }
}
