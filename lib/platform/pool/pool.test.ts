import { afterEach, expect, test, vi } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { readNoticeFile } from '@/lib/evidence/notices/read-file'
import { noticeLines } from '@/test/notices'
import { closePool, inPool } from './pool'

const NOTICE = Buffer.from(noticeLines().join('\n'))
/** Within every limit that is counted. */
const HEAVY = `{"bomFormat":"CycloneDX","components":[${'{},'.repeat(3_000_000)}{}]}`
const readHeavy = (seconds?: number) =>
  inPool('readInventory', [{ fileName: 'a.json', bytes: Buffer.from(HEAVY) }, 'preview'], seconds)

afterEach(() => vi.restoreAllMocks())

test('a task gives what its function gives', async () => {
  expect(await inPool('readNotice', [NOTICE])).toEqual(await readNoticeFile(NOTICE))
})

test('a refusal keeps its kind, its code and both languages', async () => {
  await expect(inPool('readNotice', [Buffer.from(' ')])).rejects.toMatchObject({
    name: 'AppError',
    kind: 'invalid',
    code: 'notice-empty',
    phrase: { en: 'The notice is empty.', zh: '通知内容为空。' },
  })
})

test('a task is ended at its time limit, and the next one runs', async () => {
  await expect(readHeavy(0.001)).rejects.toMatchObject({ code: 'too-slow' })
  expect((await inPool('readHostText', ['web-01'])).hosts).toHaveLength(1)
})

test('tasks that exhaust every process are refused, and the one that waited behind them runs', async () => {
  closePool()
  vi.spyOn(LIMITS, 'taskHeapBytes', 'get').mockReturnValue(64 * 1024 ** 2)
  const heavy = [1, 2, 3].map(() => readHeavy().catch(({ code }) => code))
  const waiting = inPool('readHostText', ['web-01'])
  expect(await Promise.all(heavy)).toEqual(Array(3).fill('too-much-memory'))
  expect((await waiting).hosts).toHaveLength(1)
  closePool()
})
