'use server'

import { asRole, changeAs, redraw } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { listUnfinishedImports, type UnfinishedImport } from '@/lib/evidence/intel/import/checkpoints'
import { type SourceTest, setSource, testSource } from '@/lib/evidence/intel/setup'

export async function setSourceAction(source: string, input: unknown): Promise<Outcome> {
  return changeAs('admin', (actor) => setSource(actor, source, input))
}

export async function testSourceAction(source: string): Promise<Outcome<SourceTest>> {
  return asRole('admin', (actor) => testSource(actor, source).then(redraw))
}

export async function listImportsAction(): Promise<Outcome<UnfinishedImport[]>> {
  return asRole('analyst', listUnfinishedImports)
}
