import { expect, it } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, startWorkflow } from '@/test/runs'
import { addAttachment, getAttachment } from './attachments'

useDatabase()

it.each([0, 1, 2 ** 21, 2 ** 22 + 1])(
  'gives back a file of %d bytes whole, and keeps no second copy',
  async (size) => {
    const bytes = Buffer.alloc(size, 'seven\0\xff')
    const { id } = await addAttachment(ANALYST, await startWorkflow({ ask: ASK }), { name: 'a', bytes })
    expect(bytes.equals((await getAttachment(id)).bytes)).toBe(true)
    expect(await db().$queryRaw`SELECT 1 FROM pg_largeobject_metadata`).toEqual([])
  },
)
