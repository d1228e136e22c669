// npm run migration -- new NAME | check
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { messageOf } from '@/lib/base/errors'
import { missingSql } from '@/lib/platform/db/migrations/drift'
import { prismaFolder } from '@/lib/platform/db/migrations/files'
import { scratchServer } from '@/lib/platform/db/scratch'
import { checkMigrations } from './checks/migrations'

async function create(serverUrl: string, name: string): Promise<number> {
  const migrations = path.join(prismaFolder(), 'migrations')
  mkdirSync(migrations, { recursive: true })
  const sql = await missingSql(serverUrl, prismaFolder())
  if (!sql) {
    console.error('The migrations already match schema.prisma.')
    return 1
  }
  const folder = path.join(migrations, `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`)
  mkdirSync(folder)
  writeFileSync(path.join(folder, 'migration.sql'), `${sql.trim()}\n`)
  writeFileSync(path.join(migrations, 'migration_lock.toml'), 'provider = "postgresql"\n')
  console.log(`Wrote ${path.relative('.', folder)}/migration.sql`)
  return 0
}

async function check(serverUrl: string): Promise<number> {
  const problems = await checkMigrations(serverUrl, prismaFolder())
  console.log(problems.join('\n') || 'The migrations match schema.prisma.')
  return problems.length === 0 ? 0 : 1
}

async function main([command, name = '']: string[]): Promise<number> {
  if (command !== 'check' && !(command === 'new' && /^[a-z0-9_-]+$/.test(name))) {
    console.error('Usage: npm run migration -- new lower_case_name | check')
    return 2
  }
  const server = await scratchServer()
  try {
    return await (command === 'new' ? create(server.url, name) : check(server.url))
  } finally {
    await server.close()
  }
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error))
  return 3
})
