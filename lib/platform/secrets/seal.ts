import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { installationSecret } from '@/lib/platform/config/secret'

const [NONCE_BYTES, TAG_BYTES] = [12, 16]

function key(secret: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', 'paicha sealed values 1', 32))
}

/** AES-256-GCM. `owner` names the row, so that a value copied into another row does not open. */
export function seal(text: string, owner: string): string {
  const nonce = randomBytes(NONCE_BYTES)
  const cipher = createCipheriv('aes-256-gcm', key(installationSecret()), nonce).setAAD(Buffer.from(owner))
  const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()])
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64')
}

export function unseal(sealed: string, owner: string, secret: string = installationSecret()): string {
  const [bytes, secretKey] = [Buffer.from(sealed, 'base64'), key(secret)]
  try {
    const decipher = createDecipheriv('aes-256-gcm', secretKey, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    })
    decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES))
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
      decipher.final(),
    ]).toString('utf8')
  } catch (cause) {
    const message = {
      en: `The stored value of ${owner} cannot be decrypted. Every process needs the PAICHA_SECRET or data folder that it was saved with; or save it again.`,
      zh: `无法解密 ${owner} 的存储值。所有进程须使用保存时的 PAICHA_SECRET 或数据目录，或重新保存该值。`,
    }
    throw new AppError('cannot-decrypt', message, { cause })
  }
}
