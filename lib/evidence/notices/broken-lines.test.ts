import fc from 'fast-check'
import { expect, test } from 'vitest'
import { confirm, TITLE } from '@/test/confirmed-notice'

/** Ranges as publishers write them, each with a version that it holds. */
const RANGES = [
  ['Acme Gate <= 2.14.11-12k', '2.14.10'],
  ['Acme Gate <= V2.003.0000014.18', '2.003.0000014.17'],
  ['Acme Gate 2.14.11及以下版本', '2.14.10'],
  ['3.11.2 <= Acme Gate < 3.11.26', '3.11.25'],
  ['3.x <= Acme Gate <= 3.12（企业版）', '3.11'],
  ['Acme Gate 15.12.1-15.12.18', '15.12.17'],
  ['Acme Gate 5.12.1 - 5.12.18', '5.12.17'],
  ['Acme Gate [6.4.0, 6.4.13rc1)', '6.4.12'],
  ['Acme Gate 7.1.x', '7.1.41'],
  ['Acme Gate 8.x <= 8.1.11.37866', '8.1.11.37866'],
  ['9.5p1 <= Acme Gate < 9.18p2', '9.18p1'],
  ['Acme Gate 10.0 < 10.0 SP12', '10.0sp11'],
  ['Acme Gate 11.0.3', '11.0.3'],
] as const
const ENDINGS = ['', '其他版本不受影响', '不受影响版本\t20.0.1', '修复版本：20.0.1', 'ZorpOS系统不受影响']

test('no affected host is cleared, wherever a notice’s lines are broken or run together', async () => {
  const items = fc.shuffledSubarray([...RANGES], { minLength: 1, maxLength: 3 })
  const gaps = fc.array(fc.constantFrom('\n', '\n', '', ' ', '\t'), { minLength: 3, maxLength: 3 })
  const cut = fc.option(fc.nat(), { freq: 4 })
  await fc.assert(
    fc.asyncProperty(items, gaps, fc.constantFrom(...ENDINGS), cut, async (list, between, ending, place) => {
      const whole = list.map(([range], at) => range + (place === null ? between[at] : '\n')).join('')
      const at = (place ?? 0) % whole.length
      const text = `${TITLE}\n影响版本：\n${whole.slice(0, at)}\n${whole.slice(at)}${ending}`
      const [flaw] = await confirm(text)
      const cleared = list.filter(([, version]) => flaw?.match(version)?.status === 'not_affected')
      expect(cleared, text).toEqual([])
    }),
    { seed: 16, numRuns: 400 },
  )
})
