import { verbatim } from '@/lib/base/language'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { db, escapeLike } from '@/lib/platform/db/client'
import { skipUnreadable } from '@/lib/platform/db/json-column'
import type { WorkflowSetup } from '@/lib/workflow/validate/setup'
import { calleeAt } from './callee'
import { type Card, cardColumns, searchable, storedCard } from './card'
import { definitionAt, type WorkflowDraft } from './workflows'

export const WORKFLOWS_PER_PAGE = 25

export interface WorkflowSummary extends Card, Omit<WorkflowDraft, 'definition'> {
  /** Who wrote the newest revision, and when. */
  updatedBy: string
  updatedAt: string
}

export interface WorkflowQuery {
  /** Words that must all be in the id, name or description. */
  search?: string
  /** Lists the archive instead. */
  archived?: boolean
  page?: number
}

/** Built-in workflows first, then the most recently changed. */
export async function listWorkflows({
  search = '',
  archived = false,
  page = 1,
}: WorkflowQuery = {}): Promise<{ items: WorkflowSummary[]; total: number }> {
  await renewCards()
  const words = (searchable(search).match(/\S+/g) ?? []).map(escapeLike)
  const where = {
    archived,
    cardJson: { not: null },
    AND: words.map((contains) => ({ searchText: { contains } })),
  }
  const total = await db().workflow.count({ where })
  const skip = (Math.max(page, 1) - 1) * WORKFLOWS_PER_PAGE
  if (skip >= total) return { items: [], total }
  const rows = await db().workflow.findMany({
    where,
    orderBy: [{ shippedRevision: { sort: 'asc', nulls: 'last' } }, { updatedAt: 'desc' }, { id: 'desc' }],
    skip,
    take: WORKFLOWS_PER_PAGE,
    omit: { searchText: true },
  })
  const newest = await db().workflowRevision.findMany({
    where: { OR: rows.map(({ id, revision }) => ({ workflowId: id, revision })) },
    select: { workflowId: true, authorName: true, createdAt: true },
  })
  const items = rows.map(({ id, revision, publishedRevision, shippedRevision, cardJson, updatedAt }) => {
    const change = newest.find(({ workflowId }) => workflowId === id)
    return {
      id,
      ...readCard(id, cardJson),
      revision,
      publishedRevision,
      archived,
      builtIn: shippedRevision !== null,
      updatedBy: change?.authorName ?? '',
      updatedAt: (change?.createdAt ?? updatedAt).toISOString(),
    }
  })
  return { items, total }
}

/** Every workflow that is not archived, for a list to choose from. */
export async function workflowChoices(): Promise<WorkflowSetup[]> {
  const rows = await db().workflow.findMany({
    where: { archived: false, cardJson: { not: null } },
    select: { id: true, cardJson: true, publishedRevision: true },
  })
  const choices: WorkflowSetup[] = []
  for (const { id, cardJson, publishedRevision } of rows) {
    choices.push({
      id,
      name: readCard(id, cardJson).name,
      published: publishedRevision !== null,
      ...(publishedRevision !== null && (await calleeAt(id, publishedRevision).catch(skipUnreadable))),
    })
  }
  return choices.sort((a, b) => a.name.en.localeCompare(b.name.en))
}

/** Makes again each card that other rules made, or that is missing. */
async function renewCards(): Promise<void> {
  const isCurrent = { cardJson: { endsWith: `"rules":"${rulesVersion()}"}` } }
  const stale = await db().workflow.findMany({ where: { OR: [{ cardJson: null }, { NOT: isCurrent }] } })
  for (const { id, revision, cardJson, updatedAt } of stale) {
    const definition = await definitionAt(id, revision).catch(skipUnreadable)
    if (!definition) continue
    // An edit that came meanwhile has made its own.
    await db().workflow.updateMany({
      where: { id, cardJson },
      data: { ...cardColumns(id, definition), updatedAt },
    })
  }
}

/** A workflow whose card is damaged is listed by its id. */
function readCard(id: string, cardJson: string | null): Card {
  const blank = { name: verbatim(id), description: verbatim(''), kind: 'operational', nodeCount: 0 } as const
  const { name, description, kind, nodeCount } = storedCard.readOrSkip(cardJson) ?? blank
  return { name, description, kind, nodeCount }
}
