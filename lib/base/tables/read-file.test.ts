import { expect, it } from 'vitest'
import { verbatim } from '../language'
import { openFile } from './read-file'
import { readCsv } from './read-text'

it('reads a table that was copied from a chat or a terminal, and keeps its row numbers', async () => {
  const bytes = Buffer.from('```csv\nhost;status\n\x1b[32mweb\x1b[0m;fixed\n```\n')
  const text = await openFile(bytes, verbatim(''))
  expect(readCsv(text, (cells) => cells.filter((cell) => /^(host|status)$/.test(cell)).length).rows).toEqual([
    { line: 2, cells: ['host', 'status'] },
    { line: 3, cells: ['web', 'fixed'] },
  ])
})
