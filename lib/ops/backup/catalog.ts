import type pg from 'pg'

export interface Table {
  name: string
  columns: string[]
}

/** The ledger of migrations is not data: a restore writes it again by applying them. */
export async function listTables(client: pg.Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT relname AS name, ARRAY(
      SELECT attname::text FROM pg_attribute
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
    ) AS columns
    FROM pg_class c
    WHERE relkind = 'r' AND relname <> '_prisma_migrations' AND ${ours('relnamespace')}
    ORDER BY relname`)
  return rows
}

export function listSequences(client: pg.Client): Promise<string[]> {
  return names(
    client,
    `SELECT relname FROM pg_class c WHERE relkind = 'S' AND ${ours('relnamespace')} ORDER BY 1`,
  )
}

/** The queue, and every table, sequence, enum and function. Someone's view on a table stops it. */
export async function dropEverything(client: pg.Client): Promise<void> {
  // The next start makes the job queue anew. A newer release's may not work with this one.
  if ((await listTables(client)).length > 0) await client.query('DROP SCHEMA IF EXISTS pgboss CASCADE')
  const kinds = {
    TABLE: `SELECT oid::regclass::text FROM pg_class c WHERE relkind = 'r' AND ${ours('relnamespace')}`,
    SEQUENCE: `SELECT oid::regclass::text FROM pg_class c WHERE relkind = 'S' AND ${ours('relnamespace')}`,
    ROUTINE: `SELECT oid::regprocedure::text FROM pg_proc c WHERE pg_get_userbyid(proowner) = current_user AND ${ours('pronamespace')}`,
    TYPE: `SELECT oid::regtype::text FROM pg_type c WHERE typtype = 'e' AND ${ours('typnamespace')}`,
  }
  for (const [kind, query] of Object.entries(kinds)) {
    const quoted = await names(client, query)
    if (quoted.length > 0) await client.query(`DROP ${kind} ${quoted.join(', ')}`)
  }
}

/**
 * Runs `load` with no foreign keys or triggers, which an owner may do and which lets rows arrive in any
 * order. Adding the keys again checks every row.
 */
export async function withoutConstraints(client: pg.Client, load: () => Promise<void>): Promise<void> {
  const { rows } = await client.query<{ off: string; on: string }>(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS off,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS on
    FROM pg_constraint c WHERE contype = 'f' AND ${ours('connamespace')}
    UNION ALL
    SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
      format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname)
    FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
    WHERE NOT tgisinternal AND tgenabled = 'O' AND ${ours('relnamespace')}`)
  await client.query(rows.map(({ off }) => off).join(';'))
  await load()
  await client.query(rows.map(({ on }) => on).join(';'))
}

/** The catalog row `c` is in Paicha's schema, and no extension put it there. */
function ours(namespaceColumn: string): string {
  return `${namespaceColumn} = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')`
}

async function names(client: pg.Client, text: string): Promise<string[]> {
  return (await client.query<[string]>({ text, rowMode: 'array' })).rows.flat()
}
