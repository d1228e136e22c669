import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { connect, isIPv6, type Socket } from 'node:net'
import { Readable } from 'node:stream'
import { isAppError } from '@/lib/base/errors'
import { checkAddresses } from '@/lib/platform/outbound/address-rule'
import { allowedHosts } from '@/lib/platform/outbound/allowed-hosts'
import { explainConnectionError } from '@/lib/platform/outbound/failure'
import type { MailServer } from './channel-schema'
import { hiding, type Message, mayHaveArrived, oneLine, type SendFailure, textOf } from './message'

const CONNECT_MS = 10_000
const EXCHANGE_MS = 60_000

/** Null once the server has accepted the message. */
export async function sendMail(
  server: MailServer,
  to: string,
  message: Message,
): Promise<SendFailure | null> {
  let handedOver = false
  try {
    const bytes = await compose(server, to, message)
    // It is read only once the server has asked for it, which tells an outage from a lost reply.
    const body = new Readable({
      read() {
        handedOver = true
        this.push(bytes)
        this.push(null)
      },
    })
    await exchange(server, { to, body })
    return null
  } catch (error) {
    return hiding([server.password], failureOf(server, error, handedOver))
  }
}

/** Connects and signs in, and sends nothing. Null if that works. */
export async function reachMailServer(server: MailServer): Promise<SendFailure | null> {
  try {
    await exchange(server, null)
    return null
  } catch (error) {
    return hiding([server.password], failureOf(server, error, false))
  }
}

async function compose({ from }: MailServer, to: string, message: Message): Promise<Buffer> {
  const { default: MailComposer } = await import('nodemailer/lib/mail-composer')
  // A reader would decode “=?…?=” in a subject, so that a name could pass for other text.
  const subject = oneLine(message.subject).replaceAll('=?', '= ?')
  return new MailComposer({
    from: { name: 'Paicha', address: from },
    to: { name: '', address: to },
    subject,
    text: `${textOf(message)}\n`,
    messageId: `<${message.id}@${from.split('@').at(-1)}>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  })
    .compile()
    .build()
}

async function exchange(server: MailServer, mail: { to: string; body: Readable } | null): Promise<void> {
  const { default: SMTPConnection } = await import('nodemailer/lib/smtp-connection')
  const { host, port, security, from, user, password } = server
  const socket = await connectGuarded(host, port)
  const smtp = new SMTPConnection({
    host,
    port,
    connection: socket,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    greetingTimeout: CONNECT_MS,
  })
  let timer: NodeJS.Timeout | undefined
  try {
    await new Promise<void>((resolve, reject) => {
      const step = (next: () => void) => (error?: Error | null) => (error ? reject(error) : next())
      const send = (): void =>
        mail ? smtp.send({ from, to: [mail.to] }, mail.body, step(resolve)) : resolve()
      timer = setTimeout(reject, EXCHANGE_MS, new Error(`no reply within ${EXCHANGE_MS / 1000} s`))
      smtp.on('error', reject)
      smtp.connect(step(user ? () => smtp.login({ user, pass: password ?? '' }, step(send)) : send))
    })
    smtp.quit()
  } finally {
    clearTimeout(timer)
    smtp.close()
  }
}

/** Under the same rule as HTTP requests, and to the very addresses that were checked. */
async function connectGuarded(host: string, port: number): Promise<Socket> {
  const addresses = (await lookup(host, { all: true })).map(({ address }) => address)
  const url = new URL(`http://${isIPv6(host) ? `[${host}]` : host}:${port}`)
  checkAddresses(url, addresses, await allowedHosts())
  const { pinnedLookup } = await import('@/lib/platform/outbound/connection')
  const socket = connect({ host, port, autoSelectFamily: true, lookup: pinnedLookup(addresses) })
  const timer = setTimeout(() => socket.destroy(new Error('the connection timed out')), CONNECT_MS)
  await once(socket, 'connect').finally(() => clearTimeout(timer))
  return socket
}

function failureOf({ host, port }: MailServer, error: unknown, handedOver: boolean): SendFailure {
  if (isAppError(error)) return { kind: 'refused', reason: error.phrase }
  const cause = explainConnectionError(error)
  const { responseCode } = error as { responseCode?: number }
  const at = `${host}:${port}`
  if (responseCode) {
    return {
      kind: responseCode < 500 ? 'passing' : 'refused',
      reason: {
        en: `The mail server ${at} refused: ${cause.en}`,
        zh: `邮件服务器 ${at} 拒绝了请求：${cause.zh}`,
      },
    }
  }
  const reason = {
    en: `The connection to the mail server ${at} failed: ${cause.en}`,
    zh: `与邮件服务器 ${at} 的连接失败：${cause.zh}`,
  }
  return handedOver ? mayHaveArrived(reason) : { kind: 'passing', reason }
}
