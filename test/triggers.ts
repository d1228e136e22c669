import { createWorkflow, publishWorkflow } from '@/lib/engine/library/workflows'
import { createTrigger } from '@/lib/engine/triggers/manage'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { send } from './api-client'
import { workflow } from './workflows'

/** A trigger on a published workflow of its own. A webhook comes with its `key`. */
export async function newTrigger(type, settings = {}, definition = workflow({ a: {} })) {
  const { id } = await createWorkflow(COMMAND_LINE, definition)
  await publishWorkflow(COMMAND_LINE, id)
  return createTrigger(COMMAND_LINE, id, { type, name: 'Mine', settings })
}

/** Posts to a webhook with its key, and with no user's token. A `body` that is not text goes as JSON. */
export function deliver({ id, key }, body: unknown = {}, { headers = {}, query = '' } = {}) {
  return send(`POST /hooks/${id}${query}`, {
    as: null,
    ...(typeof body === 'string' ? { body } : { json: body }),
    headers: { ...(key && { 'x-api-key': key }), ...headers },
  })
}

export async function inputsOf({ id }) {
  const runs = await db().run.findMany({ where: { triggerId: id }, orderBy: { id: 'asc' } })
  return runs.map(({ inputJson }) => JSON.parse(inputJson))
}

/** The tables in which a text occurs. */
export async function tablesHolding(text) {
  const tables = await db().$queryRaw`SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`
  const holding = []
  for (const { name } of tables) {
    const rows = await db().$queryRawUnsafe(`SELECT 1 FROM ${name} t WHERE strpos(t::text, $1) > 0`, text)
    if (rows.length > 0) holding.push(name)
  }
  return holding
}
