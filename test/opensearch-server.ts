import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { freePort } from './free-port'
import { findProgram } from './programs'

/** It refuses to run as root. */
const NOBODY = 65534

/** Starts the `opensearch` on PATH, on loopback, with a small heap and a folder of its own. */
export async function startOpenSearch() {
  const program = realpathSync(findProgram('opensearch'))
  const folder = mkdtempSync(path.join(tmpdir(), 'paicha-opensearch-'))
  const config = path.join(folder, 'config')
  mkdirSync(config)
  for (const each of [folder, config]) chmodSync(each, 0o777)
  const port = await freePort()
  const settings = {
    ...{ 'network.host': '127.0.0.1', 'http.port': port, 'transport.port': await freePort() },
    ...{ 'path.data': `${folder}/data`, 'path.logs': `${folder}/logs`, 'discovery.type': 'single-node' },
    'cluster.routing.allocation.disk.threshold_enabled': false,
  }
  const shipped = (name: string) => readFileSync(path.join(program, '../../config', name), 'utf8')
  writeFileSync(path.join(config, 'opensearch.yml'), JSON.stringify(settings))
  writeFileSync(path.join(config, 'log4j2.properties'), shipped('log4j2.properties'))
  writeFileSync(path.join(config, 'jvm.options'), shipped('jvm.options').replaceAll('logs/', `${folder}/`))
  // conda-forge's package leaves this empty folder out, and the server cannot start without it.
  mkdirSync(path.join(program, '../../plugins'), { recursive: true })
  const server = spawn(program, [], {
    ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }),
    cwd: folder,
    env: {
      ...{ PATH: process.env.PATH, OPENSEARCH_PATH_CONF: config, OPENSEARCH_TMPDIR: folder },
      OPENSEARCH_JAVA_HOME: process.env.JAVA_HOME ?? path.join(realpathSync(findProgram('java')), '../..'),
      OPENSEARCH_JAVA_OPTS: '-Xms384m -Xmx384m -XX:TieredStopAtLevel=1',
    },
  })
  let printed = ''
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (printed += chunk))
  const ended = once(server, 'close').finally(() => rmSync(folder, { recursive: true, force: true }))
  process.once('exit', () => server.kill('SIGKILL'))

  const url = `http://127.0.0.1:${port}`
  async function call(method: string, route: string, body?: unknown) {
    const lines = Array.isArray(body) ? body : [body]
    const reply = await fetch(url + route, {
      method,
      headers: { 'content-type': 'application/json' },
      body: body && lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    })
    const json = await reply.json()
    if (!reply.ok || json.errors)
      throw new Error(`${method} ${route}: ${JSON.stringify(json).slice(0, 1000)}`)
    return json
  }
  while (!(await call('GET', '/_cluster/health?wait_for_status=green').catch(() => null))) {
    if (server.exitCode !== null) throw new Error(`OpenSearch did not start:\n${printed.slice(-3000)}`)
    await sleep(500)
  }
  return {
    url,
    call,
    async fill(index: string, properties: object, documents: object[], settings = {}) {
      await call('PUT', `/${index}`, {
        settings: { number_of_replicas: 0, ...settings },
        mappings: { properties },
      })
      await call(
        'POST',
        `/${index}/_bulk?refresh=true`,
        documents.flatMap((document) => [{ index: {} }, document]),
      )
    },
    async stop() {
      server.kill('SIGKILL')
      await ended
    },
  }
}
