'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { listUnfinishedImports, type UnfinishedImport } from '@/lib/evidence/intel/import/checkpoints'
import { type SourceTest, testSource } from '@/lib/evidence/intel/probe-source'
import { setSource } from '@/lib/evidence/intel/sources'

export async function setSourceAction(source: string, input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setSource(actor, source, input)
    refresh()
  })
}

export async function testSourceAction(source: string): Promise<Outcome<SourceTest>> {
  return asRole('admin', async (actor) => {
    const tested = await testSource(actor, source)
    refresh()
    return tested
  })
}

export async function listImportsAction(): Promise<Outcome<UnfinishedImport[]>> {
  return asRole('analyst', listUnfinishedImports)
}
