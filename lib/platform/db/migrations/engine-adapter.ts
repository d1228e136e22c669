import { PrismaPg } from '@prisma/adapter-pg'
import {
  type ColumnType,
  ColumnTypeEnum,
  type SqlMigrationAwareDriverAdapterFactory,
} from '@prisma/driver-adapter-utils'
import pg from 'pg'

/** Catalog types that adapter-pg cannot read, by oid: "char", "char"[] and name[]. */
const CATALOG_TYPES: Record<number, { readAs: number; reportAs: ColumnType }> = {
  18: { readAs: 25, reportAs: ColumnTypeEnum.Character },
  1002: { readAs: 1009, reportAs: ColumnTypeEnum.CharacterArray },
  1003: { readAs: 1009, reportAs: ColumnTypeEnum.TextArray },
}

/** adapter-pg, made fit for the schema engine and tied to the one session that holds its lock. */
export function engineAdapter(
  client: pg.Client,
  onScriptError: (error: unknown) => void,
): SqlMigrationAwareDriverAdapterFactory {
  let lastOids: number[] = []

  async function query(config: pg.QueryConfig, values: unknown[]): Promise<pg.QueryResult> {
    const parsers = config.types ?? pg.types
    const getTypeParser = (oid: number, format?: 'text'): unknown =>
      parsers.getTypeParser(CATALOG_TYPES[oid]?.readAs ?? oid, format)
    const result = await client.query({ ...config, types: { getTypeParser } as pg.CustomTypesConfig }, values)
    lastOids = result.fields.map((field) => field.dataTypeID)
    for (const field of result.fields) {
      field.dataTypeID = CATALOG_TYPES[field.dataTypeID]?.readAs ?? field.dataTypeID
    }
    return result
  }

  // adapter-pg insists on a Pool. This one never opens a connection of its own.
  const stock = new PrismaPg(Object.assign(new pg.Pool(), { query }))
  return {
    provider: stock.provider,
    adapterName: stock.adapterName,
    connect: async () => {
      const adapter = await stock.connect()
      const queryRaw = adapter.queryRaw.bind(adapter)
      adapter.queryRaw = async (sql) => {
        const result = await queryRaw(sql)
        const columnTypes = result.columnTypes.map(
          (type, i) => CATALOG_TYPES[lastOids[i] ?? 0]?.reportAs ?? type,
        )
        return { ...result, columnTypes }
      }
      // The stock method splits at every semicolon, also inside strings and function bodies.
      adapter.executeScript = async (script) => {
        await client.query(script).catch((error: unknown) => {
          onScriptError(error)
          throw error
        })
      }
      return adapter
    },
    // The stock method would replay migrations on the real database.
    connectToShadowDb: () => Promise.reject(new Error('Use a scratch database, not a shadow database.')),
  }
}
