'use client'

import { Plug } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import { AddButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import type { ErrorCode } from '@/lib/base/error-codes'
import type { McpServerSummary } from '@/lib/engine/tools/mcp/servers'
import { type SaveServer, ServerForm } from './server-form'

interface Controls {
  allowsStdio: boolean
  actions: { save: SaveServer } & Record<'test' | 'remove', (name: string) => Promise<Outcome>>
}

export function ServerList({ servers, ...controls }: Controls & { servers: McpServerSummary[] }): ReactNode {
  const t = useTranslations('mcp')
  const add = (
    <AddButton label={t('add')}>
      <ServerForm
        takenNames={servers.map(({ name }) => name)}
        allowsStdio={controls.allowsStdio}
        save={controls.actions.save}
      />
    </AddButton>
  )
  return (
    <>
      <p className="text-muted">{t('intro')}</p>
      <ListCard
        title={t('servers')}
        actions={add}
        empty={{ icon: Plug, title: t('none'), hint: t('noneHint') }}
      >
        {servers.map((server) => (
          <ServerRow key={server.name} server={server} {...controls} />
        ))}
      </ListCard>
    </>
  )
}

function ServerRow({ server, allowsStdio, actions }: Controls & { server: McpServerSummary }): ReactNode {
  const t = useTranslations()
  const clock = useClock()
  const testing = useAction()
  const { name, target, role, testedAt, failure } = server
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-start gap-2">
        <div className="wrap-anywhere min-w-56 flex-1">
          <p className="flex items-center gap-2 font-medium">
            {name}
            {testedAt ? (
              <Badge tone={failure ? 'danger' : 'good'}>{t(failure ? 'mcp.failed' : 'mcp.passed')}</Badge>
            ) : (
              <Badge>{t('mcp.untested')}</Badge>
            )}
          </p>
          <p className="text-muted text-xs">
            {target} · {t('mcp.leastRole', { role: t(`role.${role}`) })}
            {testedAt && ` · ${t('mcp.testedAt', { when: clock.moment(testedAt) })}`}
          </p>
        </div>
        <Button size="small" busy={testing.pending} onClick={() => testing.run(() => actions.test(name))}>
          {t('mcp.test')}
        </Button>
        <EditButton title={name}>
          <ServerForm server={server} allowsStdio={allowsStdio} save={actions.save} />
        </EditButton>
        <RemoveButton effect={t('mcp.removeEffect', { name })} action={() => actions.remove(name)} />
      </div>
      <FailureNote
        failure={testing.failure ?? (failure && { ok: false, ...failure, code: failure.code as ErrorCode })}
      />
      <ServerTools server={server} />
    </li>
  )
}

function ServerTools({ server: { name: server, tools } }: { server: McpServerSummary }): ReactNode {
  const t = useTranslations('mcp')
  if (tools.length === 0) return <p className="text-muted">{t('noTools')}</p>
  return (
    <details>
      <summary className="cursor-pointer text-muted">{t('tools', { count: tools.length })}</summary>
      <ul className="wrap-anywhere mt-2 space-y-2">
        {tools.map(({ name, description, hints, unusable }) => {
          const tool = `mcp.${server}.${name}`
          return (
            <li key={name}>
              <p className="flex flex-wrap items-center gap-2">
                {unusable ? (
                  <span className="font-mono text-[13px]">{tool}</span>
                ) : (
                  <Link
                    href={`/tools?${new URLSearchParams({ tool })}`}
                    className="font-mono text-[13px] text-accent"
                  >
                    {tool}
                  </Link>
                )}
                {hints.readOnlyHint && <Badge>{t('readOnly')}</Badge>}
                {unusable && <Badge tone="warning">{t('unusable')}</Badge>}
              </p>
              <p className="line-clamp-2 text-muted text-xs">{description}</p>
            </li>
          )
        })}
      </ul>
    </details>
  )
}
