// Prisma's schema engine in its wasm build, since the `prisma migrate` command downloads a native one.
// The API is internal: keep @prisma/schema-engine-wasm at the version of @prisma/engines-version.

import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils'
import type { SchemaEngine } from '@prisma/schema-engine-wasm'
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg'
import type pg from 'pg'
import { log } from '@/lib/platform/config/log'
import { engineAdapter } from './engine-adapter'
import type { Migration } from './files'

interface Glue {
  SchemaEngine: typeof SchemaEngine
  __wbg_set_wasm(exports: WebAssembly.Exports): void
}

const glue = bindings as unknown as Glue
const filters = { externalTables: [], externalEnums: [] }
const DATASOURCE_ONLY = 'datasource db {\n  provider = "postgresql"\n}\n'
/** Marked on the bindings, which may outlive this module: a second instance would corrupt the first's memory. */
const setWasm: Glue['__wbg_set_wasm'] & { loaded?: true } = glue.__wbg_set_wasm

/** Applies those of `migrations` that `_prisma_migrations` does not list, and records them there. */
export async function applyMigrations(client: pg.Client, migrations: Migration[]): Promise<void> {
  const migrationsList = {
    baseDir: 'migrations',
    shadowDbInitScript: '',
    lockfile: { path: 'migration_lock.toml', content: 'provider = "postgresql"\n' },
    migrationDirectories: migrations.map(({ name, sql }) => ({
      path: name,
      migrationFile: { path: 'migration.sql', content: { tag: 'ok' as const, value: sql } },
    })),
  }
  await withEngine(client, DATASOURCE_ONLY, (engine) => engine.applyMigrations({ migrationsList, filters }))
}

/** The SQL that would bring the connected database to `schema`, or null if it is there. */
export async function diffToSchema(client: pg.Client, schema: string): Promise<string | null> {
  const files = [{ path: 'schema.prisma', content: schema }]
  const { exitCode, stdout } = await withEngine(client, schema, (engine) =>
    engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters,
    }),
  )
  return exitCode === 0 ? null : stdout
}

async function withEngine<T>(
  client: pg.Client,
  schema: string,
  use: (engine: SchemaEngine) => Promise<T>,
): Promise<T> {
  load()
  const failures: unknown[] = []
  const adapter = bindMigrationAwareSqlAdapterFactory(engineAdapter(client, (error) => failures.push(error)))
  try {
    return await use(
      await glue.SchemaEngine.new({ datamodels: [['schema.prisma', schema]] }, () => {}, adapter),
    )
  } catch (error) {
    // The engine reports a database error by a number only.
    throw failures[0] ?? error
  }
}

/** By hand, because the package's own entry imports the wasm file in a way that Node 20 cannot. */
function load(): void {
  if (setWasm.loaded) return
  const entry = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm')
  const code = new WebAssembly.Module(readFileSync(path.join(entry, '../schema_engine_bg.wasm')))
  const { exports } = new WebAssembly.Instance(code, { './schema_engine_bg.js': wasmImports() })
  const onPanic = (error: string): void => log.error('The migration engine failed', { error })
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: onPanic } })
  setWasm(exports)
  const start = exports.__wbindgen_start as () => void
  start()
  setWasm.loaded = true
}

/** The engine never clears its 10 s lock timer, which would keep the process alive. */
function wasmImports(): WebAssembly.ModuleImports {
  const imports: Record<string, unknown> = { ...bindings }
  for (const name of Object.keys(imports).filter((key) => key.startsWith('__wbg_setTimeout_'))) {
    imports[name] = (callback: () => void, delay: number) => setTimeout(callback, delay).unref()
  }
  return imports as WebAssembly.ModuleImports
}
