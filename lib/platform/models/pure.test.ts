import fc from 'fast-check'
import { expect, test } from 'vitest'
import { refusalOf } from '@/test/errors'
import { BUNDLED_CATALOG } from './catalog/bundled'
import { findEntry } from './catalog/catalog'
import { readCatalog } from './catalog/read-catalog'
import { refusePublicCatalog } from './catalog/refresh'
import { costOf } from './ledger'
import { Thinking } from './providers/arriving-reply'
import { ToolNames } from './providers/tool-names'
import { compactAt, estimateText } from './tokens'

const SEEDED = { seed: 6, numRuns: 200 }
const DASHSCOPE = 'https://dashscope.aliyuncs.com/compatible-mode/v1'

test.each([
  [991_000, 64_000, 834_300],
  [128_000, 64_000, 100_800],
  [32_768, null, 25_804],
])('a window of %d with %s output is compacted at %d', (window, output, at) => {
  expect(compactAt(window, output)).toBe(at)
})

test('Chinese counts for more than English of the same length', () => {
  expect([estimateText('word'.repeat(100)), estimateText('漏洞排查'.repeat(100))]).toEqual([100, 300])
})

test('a name matches in any case, and a price holds only at its provider', () => {
  const figures = { contextWindow: 991_000, outputLimit: 64_000 }
  const { price, ...rest } = findEntry(BUNDLED_CATALOG, 'Qwen3.6-PLUS', DASHSCOPE)
  expect(rest).toMatchObject({ ...figures, sameProvider: true })
  expect(costOf(price, { input: 100_000, output: 0 })).toBeCloseTo(0.0276)
  expect(costOf(price, { input: 300_000, output: 0 })).toBeCloseTo(0.3303)
  const elsewhere = findEntry(BUNDLED_CATALOG, 'qwen3.6-plus', 'https://llm.example.test/v1')
  expect(elsewhere).toMatchObject({ ...figures, sameProvider: false, price: null })
})

test.each([
  ['Qwen/Qwen3-32B', 131_072],
  ['dashscope/qwen3.6-plus', 991_000],
  ['anthropic/claude-sonnet-4-5', 200_000],
  ['meta-llama/Llama-3.3-70B-Instruct', 128_000],
])('“%s” has its maker’s window', (name, window) => {
  expect(findEntry(BUNDLED_CATALOG, name, 'http://127.0.0.1:8000/v1').contextWindow).toBe(window)
})

test.each([
  'someone/qwen3-32b',
  'qwen/',
  'qwen3.6',
  'qwen3.6-plus-latest',
  'qwen-3.6-plus',
  'qwen3:32b',
  'constructor',
  '',
])('“%s” is unknown', (name) => expect(findEntry(BUNDLED_CATALOG, name, DASHSCOPE)).toBeNull())

test('reads models.dev’s format, where 0 is unknown', () => {
  const tiers = [{ input: 2, output: 4, tier: { type: 'context', size: 100 } }]
  const models = {
    A: {
      limit: { context: 400, input: 272, output: 128 },
      temperature: false,
      cost: { input: 1, output: 2, tiers },
    },
    b: { limit: { context: 50, output: 0 }, cost: { input: 0, output: 0 } },
    image: { limit: { context: 0, output: 0 } },
  }
  const price = { input: 1, output: 2, tiers: [{ above: 100, input: 2, output: 4 }] }
  expect(readCatalog(JSON.stringify({ p: { models } }), 'f')).toEqual({
    models: 2,
    skipped: 1,
    catalog: {
      p: {
        name: 'p',
        models: { a: { window: 272, output: 128, fixedTemperature: true, price }, b: { window: 50 } },
      },
    },
  })
})

test('offline, a copy of the catalog is allowed and the public one is not', () => {
  expect(() => refusePublicCatalog('mirror.example.test')).not.toThrow()
  expect(refusalOf(() => refusePublicCatalog('models.dev')).code).toBe('offline')
})

test('any other JSON is refused as a catalog', () => {
  const refused = (json) => refusalOf(() => readCatalog(json, 'f')).code === 'invalid-catalog'
  fc.assert(fc.property(fc.json(), refused), SEEDED)
})

test('thinking is never shown, wherever the stream is cut', () => {
  const property = fc.property(
    fc.lorem(),
    fc.string(),
    fc.integer({ min: 1, max: 9 }),
    (thought, rest, size) => {
      const [thinking, answer] = [new Thinking(), `A${rest}`]
      const pieces = `\n<think>${thought}</think>\n${answer}`.match(new RegExp(`.{1,${size}}`, 'gs'))
      expect(pieces.map((piece) => thinking.add(piece)).join('')).toBe(answer)
      expect(thinking.end()).toEqual({ text: answer, reasoning: thought })
    },
  )
  fc.assert(property, SEEDED)
})

test('a block that the chat template opened is thinking too', () => {
  const thinking = new Thinking()
  thinking.add('Hmm.\n</think>\n\nYes')
  expect(thinking.end()).toEqual({ text: 'Yes', reasoning: 'Hmm.' })
})

test('every tool keeps a name of its own that providers allow', () => {
  const name = fc.oneof(
    fc.stringMatching(/^[a._]{1,3}$/),
    fc.string({ unit: 'grapheme', maxLength: 80, size: 'max' }),
  )
  const property = fc.property(fc.uniqueArray(name), (all) => {
    const names = new ToolNames(all)
    const wire = all.map((each) => names.toWire(each))
    for (const each of wire) expect(each).toMatch(/^[\w-]{1,64}$/)
    expect(wire.map((each) => names.fromWire(each))).toEqual(all)
  })
  fc.assert(property, SEEDED)
})
