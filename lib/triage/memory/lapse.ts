import { groupBy } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { componentsOf } from '@/lib/evidence/inventory/component-rows'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { findCandidates } from '@/lib/evidence/inventory/match-inventory'
import type { Component } from '@/lib/evidence/model/component'
import { db, escapeLike } from '@/lib/platform/db/client'
import type { Prisma, Statement as StatementRow } from '@/lib/platform/db/generated/client'
import { loadDirectory } from '@/lib/triage/cases/directory'
import { type StatementEnd, storedStatement } from '@/lib/triage/overview/statement-rows'
import { createCheck, isContradictedBy } from '@/lib/triage/rules/memory/contradictions'
import { findVendorKey, listVendorSpellings } from '@/lib/triage/rules/memory/products'
import type { Statement } from '@/lib/triage/rules/memory/statement'

export interface StoredStatement extends Statement, Pick<StatementRow, 'id' | 'runId' | 'unitId' | 'keys'> {
  end: StatementEnd | null
}

/** The newest first, each held against the inventories and later answers. One that has lapsed stays so. */
export async function readStatements(
  query: Pick<Prisma.StatementFindManyArgs, 'where' | 'skip' | 'take'>,
  isWanted: (statement: StoredStatement) => boolean = () => true,
): Promise<StoredStatement[]> {
  const statements = (await findStatements(query)).filter(isWanted)
  const standing = statements.filter(({ end }) => !end)
  if (standing.length === 0) return statements
  const [byInventory, byAnswer] = await Promise.all([checkInventories(standing), checkAnswers(standing)])
  for (const statement of standing) {
    const reason = byInventory(statement) ?? byAnswer(statement)
    if (!reason) continue
    statement.end = { how: 'lapsed', at: new Date().toISOString(), reason }
    const data = { endJson: storedStatement.end.write(statement.end) }
    await db().statement.updateMany({ where: { id: statement.id, endJson: null }, data })
  }
  return statements
}

async function findStatements(query: Prisma.StatementFindManyArgs): Promise<StoredStatement[]> {
  const rows = await db().statement.findMany({ ...query, orderBy: [{ saidAt: 'desc' }, { id: 'asc' }] })
  return rows.flatMap(({ id, runId, unitId, keys, bodyJson, endJson }) => {
    const [body, end] = [storedStatement.body.readOrSkip(bodyJson), storedStatement.end.readOrSkip(endJson)]
    return body && (end || !endJson) ? { ...body, id, runId, unitId, keys, end } : []
  })
}

type FindReason = (statement: StoredStatement) => Phrase | null

/** An organisation that asked no units answered for them too. */
function speaksForAll({ unitId, isHeadOffice }: StoredStatement): boolean {
  return unitId === null && !isHeadOffice
}

function gatherKeys(statements: StoredStatement[]): string[] {
  return [...new Set(statements.flatMap(({ keys }) => keys))]
}

/** Every stored inventory counts, also one that no triage was matched against. */
async function checkInventories(statements: StoredStatement[]): Promise<FindReason> {
  const vendors = statements.flatMap(({ kind, names }) => (kind === 'vendor' ? names.map(findVendorKey) : []))
  const patterns = [...new Set(vendors)].flatMap(listVendorSpellings).map((each) => `%${escapeLike(each)}%`)
  const [inventories, directory] = await Promise.all([listInventories(), loadDirectory(db())])
  const listed: (Component & { inventory: string })[] = []
  for (const { id, name } of inventories) {
    // A vendor is no key of a component.
    const byVendor =
      patterns.length === 0
        ? []
        : await db().$queryRaw<{ bodyJson: string }[]>`
            SELECT "bodyJson" FROM "InventoryComponent" WHERE "inventoryId" = ${id} AND "searchText" LIKE ANY(${patterns}::text[])`
    for (const component of [
      ...(await findCandidates(id, { keys: gatherKeys(statements) })),
      ...componentsOf(byVendor),
    ])
      listed.push({ ...component, inventory: name })
  }
  // A unit name that nobody has resolved counts with the organisation, as it does in a triage.
  const byUnit = groupBy(listed, ({ unit }) => (unit && directory(unit)?.id) || null)
  return (statement) => {
    const found = (speaksForAll(statement) ? listed : byUnit.get(statement.unitId))?.find(
      createCheck(statement),
    )
    if (!found) return null
    const software = [found.product, found.version].filter(Boolean).join(' ')
    return {
      en: `The inventory “${found.inventory}” lists ${software} on ${found.host}.`,
      zh: `台账“${found.inventory}”显示 ${found.host} 运行 ${software}。`,
    }
  }
}

async function checkAnswers(statements: StoredStatement[]): Promise<FindReason> {
  const uses = await findStatements({ where: { kind: 'runs', keys: { hasSome: gatherKeys(statements) } } })
  const byUnit = groupBy(uses, ({ unitId }) => unitId)
  return (statement) => {
    const found = (speaksForAll(statement) ? uses : byUnit.get(statement.unitId))?.find(
      (use) => (use.at > statement.at || use.runId === statement.runId) && isContradictedBy(statement, use),
    )
    return found
      ? { en: `The answers on ${found.flawId} contradict it.`, zh: `与${found.flawId}排查中的答复不符。` }
      : null
  }
}
