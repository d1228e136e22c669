import { getLocale } from 'next-intl/server'
import { cache } from 'react'
import { orNotFound } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { revisionFor } from '@/lib/engine/library/fixed-input'
import { getDraft, type WorkflowDraft } from '@/lib/engine/library/workflows'
import type { Actor } from '@/lib/platform/accounts/roles'
import { nameOf } from '@/lib/workflow/translations'

export const loadWorkflow = cache(
  async (id: string, page: string): Promise<{ actor: Actor; draft: WorkflowDraft; title: string }> => {
    const actor = await requireActor(`/workflows/${id}${page}`)
    const draft = revisionFor(actor, await orNotFound(getDraft(id)))
    return { actor, draft, title: nameOf(draft.definition)[await getLocale()] }
  },
)
