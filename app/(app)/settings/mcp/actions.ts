'use server'

import { refresh } from 'next/cache'
import { perform } from '@/app/_shared/action'
import { MCP } from '@/app/api/_operations/mcp'
import type { Outcome } from '@/components/ui/outcome'
import { testMcpServer } from '@/lib/engine/tools/mcp/servers'

export async function saveMcpServerAction(name: unknown, body: unknown): Promise<Outcome> {
  return perform(MCP.saveMcpServer, { name, body }, async (saved, actor) => {
    if (!saved.testedAt) await testMcpServer(actor, saved.name)
    refresh()
  })
}

export async function testMcpServerAction(name: unknown): Promise<Outcome> {
  return perform(MCP.testMcpServer, { name }, refresh)
}

export async function deleteMcpServerAction(name: unknown): Promise<Outcome> {
  return perform(MCP.deleteMcpServer, { name }, refresh)
}
