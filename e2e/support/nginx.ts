import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import path from 'node:path'
import { expect } from '@playwright/test'
import { freePort } from '../../test/free-port'
import { temporaryHome } from './server'

/** nginx reaches Paicha from here, so that its address differs from the browser's. */
export const PROXY_ADDRESS = '127.0.0.2'

export interface Nginx {
  plainPort: number
  accessLog(): string
  errorLog(): string
  stop(): Promise<void>
}

/** Runs deploy/nginx.conf with a self-signed certificate, and with only its name, ports and log moved. */
export async function startNginx(url: URL, paichaPort: string): Promise<Nginx> {
  const [folder, plainPort] = [temporaryHome(), await freePort()]
  // Started by root, its workers run as another user.
  chmodSync(folder, 0o755)
  mkdirSync(`${folder}/paicha`)
  const certificate = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${url.hostname}`
  execFileSync('openssl', [...certificate.split(' '), '-keyout', 'privkey.pem', '-out', 'fullchain.pem'], {
    cwd: `${folder}/paicha`,
    stdio: 'pipe',
  })

  let site = readFileSync(path.join(import.meta.dirname, '../../deploy/nginx.conf'), 'utf8')
  for (const [shipped, here] of Object.entries({
    'server 127.0.0.1:3000;': `server 127.0.0.1:${paichaPort};`,
    'listen 80;': `listen 127.0.0.1:${plainPort};`,
    'listen 443 ': `listen 127.0.0.1:${url.port} `,
    'paicha.example.com': url.hostname,
    '/var/log/nginx/': `${folder}/`,
  })) {
    expect(site).toContain(shipped)
    site = site.replaceAll(shipped, here)
  }
  writeFileSync(`${folder}/paicha.conf`, site)
  return {
    plainPort,
    accessLog: () => readFileSync(`${folder}/paicha.log`, 'utf8'),
    errorLog: () => readFileSync(`${folder}/paicha-error.log`, 'utf8'),
    stop: await runNginx(folder, `access_log off; proxy_bind ${PROXY_ADDRESS}; include paicha.conf;`),
  }
}

/** The access log of a site that answers 200 to everything, once it has served these requests. */
export async function writeAccessLog(requests: { from: string; path: string }[]): Promise<Buffer> {
  const [folder, port] = [temporaryHome(), await freePort()]
  const stop = await runNginx(
    folder,
    `access_log access.log; server { listen 127.0.0.1:${port}; return 200; }`,
  )
  try {
    for (const { from, path } of requests) {
      const [reply] = await once(
        get({ host: '127.0.0.1', port, path, localAddress: from, agent: false }),
        'response',
      )
      await once(reply.resume(), 'end')
    }
  } finally {
    await stop()
  }
  return readFileSync(`${folder}/access.log`)
}

/** Returns the function that stops it. */
async function runNginx(folder: string, http: string): Promise<() => Promise<void>> {
  const buffers = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  )
  writeFileSync(
    `${folder}/nginx.conf`,
    `daemon off; pid nginx.pid; events {} http { ${buffers.join(' ')} ${http} }`,
  )
  const args = ['-p', folder, '-c', `${folder}/nginx.conf`, '-e', 'stderr']
  const nginx = spawn('nginx', args, { stdio: ['ignore', 'ignore', 'inherit'] })
  // It writes this file once it listens.
  await expect.poll(() => nginx.exitCode ?? existsSync(`${folder}/nginx.pid`)).toBe(true)
  return async () => {
    if (nginx.kill('SIGTERM')) await once(nginx, 'close')
  }
}
