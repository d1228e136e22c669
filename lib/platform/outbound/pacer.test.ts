import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Pacer } from './pacer'

let pacer = new Pacer()
beforeEach(() => {
  vi.useFakeTimers({ now: 0 })
  pacer = new Pacer({
    now: () => Date.now(),
    sleep: (ms, signal) =>
      new Promise((resolve, reject) => {
        setTimeout(resolve, ms)
        signal?.addEventListener('abort', reject)
      }),
  })
})
afterEach(() => vi.useRealTimers())

/** How long each of `count` callers waits. */
async function waits(count, turn = {}, key = 'a') {
  const start = Date.now()
  const all = Array.from({ length: count }, () => pacer.wait(key, turn).then(() => Date.now() - start))
  await vi.runAllTimersAsync()
  return Promise.all(all)
}

test('spacing doubles from 500 ms to 8 s, and halves after every 5 successes', async () => {
  const spacing = async () => (await waits(2)).reduce((first, second) => second - first)
  const seen = [await spacing()]
  for (let round = 0; round < 6; round++) {
    pacer.throttled('a')
    seen.push(await spacing())
  }
  for (const successes of [4, 1, 5, 5, 5, 5]) {
    for (let count = 0; count < successes; count++) pacer.succeeded('a')
    seen.push(await spacing())
  }
  expect(seen).toEqual([0, 500, 1000, 2000, 4000, 8000, 8000, 8000, 4000, 2000, 1000, 500, 0])
})

test.each([
  ['30', 30_000],
  [new Date(60_000).toUTCString(), 60_000],
  ['soon', 500],
])('Retry-After: %s holds that key alone for %i ms', async (header, ms) => {
  pacer.throttled('a', header)
  expect([await waits(1, {}, 'b'), await waits(1)]).toEqual([[0], [ms]])
})

test('keeps to a floor and to a quota, in order of arrival', async () => {
  expect(await waits(3, { floorMs: 200 }, 'b')).toEqual([0, 200, 400])
  expect(await waits(5, { quota: { requests: 2, windowMs: 1000 } })).toEqual([0, 0, 1000, 1000, 2000])
})

test('a caller that gives up, or would wait too long, takes no turn', async () => {
  pacer.throttled('a', '10')
  await expect(pacer.wait('a', { maxWaitMs: 9000 })).rejects.toMatchObject({ code: 'rate-limited' })
  const controller = new AbortController()
  const waiting = pacer.wait('a', { signal: controller.signal })
  controller.abort(new Error('cancelled'))
  await expect(waiting).rejects.toThrow('cancelled')
  expect(await waits(1)).toEqual([10_000])
})
