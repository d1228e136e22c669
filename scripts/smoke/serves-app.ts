import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { freePort } from '@/test/free-port'
import type { Place } from './place'

/** Starts a server on a new data folder, opens the link that it prints, and stops it as a supervisor would. */
export async function assertServesApp(place: Place, program: string, ...args: string[]): Promise<void> {
  console.log(`$ ${program} ${args.join(' ')}`)
  const env = { ...place.env, PORT: String(await freePort()) }
  const child = spawn(program, args, { ...place, env, stdio: ['ignore', 'pipe', 'inherit'] })
  // Unlike "exit", this waits for everything that inherited the pipe, and so for the server itself.
  const closed = once(child, 'close')
  try {
    await assertPageLoads(await setupLink(child.stdout))
  } finally {
    child.stdout.resume()
    child.kill('SIGTERM')
    await closed
  }
  assert(!existsSync(`${env.PAICHA_HOME}/postgres/data/postmaster.pid`), 'Postgres was left running.')
}

async function setupLink(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) {
    const link = /http\S+\/setup\?code=\S+/.exec(line)?.[0]
    if (link) return link
  }
  throw new Error('The server ended without printing a setup link.')
}

async function assertPageLoads(link: string): Promise<void> {
  async function get(address: string): Promise<string> {
    const response = await fetch(new URL(address, link))
    assert.equal(response.status, 200, `${address} answered ${response.status}.`)
    return response.text()
  }
  await get('/api/health')
  const page = await get(link)
  assert.match(page, /type="password"/, 'The setup page has no form.')
  const assets = new Set(page.match(/\/_next\/static\/[^"\\]+/g))
  assert(assets.size > 0, 'The setup page loads no scripts or styles.')
  for (const asset of assets) await get(asset)
}
