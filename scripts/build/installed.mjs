import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'

/**
 * Whether node_modules holds what the lockfile lists, however it got there.
 * @param {string} root
 * @returns {boolean}
 */
export function isInstalled(root) {
  /** @type {{ packages: Record<string, { version?: string, optional?: boolean }> }} */
  const { packages } = JSON.parse(readFileSync(path.join(root, 'package-lock.json'), 'utf8'))
  return Object.entries(packages).every(([folder, { version, optional }]) => {
    if (folder === '') return true
    const manifest = path.join(root, folder, 'package.json')
    if (!existsSync(manifest)) return optional === true
    return JSON.parse(readFileSync(manifest, 'utf8')).version?.replace(/^v|\+.*$/g, '') === version
  })
}
