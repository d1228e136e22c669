import { packageRoot } from '@/lib/platform/config/package-root'

/** The children's scripts are shipped as they are and never bundled. */
export function childPath(name: string): string {
  return `${packageRoot()}/lib/platform/sandbox/child/${name}`
}
