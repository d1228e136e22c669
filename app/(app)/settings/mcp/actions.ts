'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { deleteMcpServer, saveMcpServer, testMcpServer } from '@/lib/engine/tools/mcp/servers'

export async function saveMcpServerAction(name: unknown, change: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    const saved = await saveMcpServer(actor, name, change)
    if (!saved.testedAt) await testMcpServer(actor, saved.name)
    refresh()
  })
}

export async function testMcpServerAction(name: unknown): Promise<Outcome> {
  return asRole('admin', (actor) => testMcpServer(actor, parseWith(plainLine, name)).then(refresh))
}

export async function deleteMcpServerAction(name: unknown): Promise<Outcome> {
  return asRole('admin', (actor) => deleteMcpServer(actor, parseWith(plainLine, name)).then(refresh))
}
