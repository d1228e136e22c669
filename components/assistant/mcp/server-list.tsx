'use client'

import { Plug } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import { AddButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import type { ErrorCode } from '@/lib/base/error-codes'
import type { McpServerSummary } from '@/lib/engine/tools/mcp/servers'
import { ROLES } from '@/lib/platform/accounts/roles'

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

type SaveServer = (name: unknown, change: unknown) => Promise<Outcome>

const AS_TYPED = { autoComplete: 'off', spellCheck: false }

function linesOf(text = ''): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
}

/** Changes `server`, or without it adds one. */
function ServerForm({
  server,
  takenNames = [],
  allowsStdio,
  save,
}: {
  server?: McpServerSummary
  takenNames?: string[]
  allowsStdio: boolean
  save: SaveServer
}): ReactNode {
  const t = useTranslations()
  const [name, setName] = useState(server?.name ?? '')
  const [transport, setTransport] = useState(server?.transport ?? 'http')
  const [connecting, setConnecting] = useState(!server)
  const isHttp = transport === 'http'

  async function submit({ url, command, args, pairs, role, timeout }: FormValues): Promise<Outcome> {
    const pattern = isHttp ? /^([^:\s]+)\s*:\s*(.*)$/ : /^([^=\s]+)\s*=\s*(.*)$/
    const entries = linesOf(pairs).map((line) => pattern.exec(line)?.slice(1) ?? [])
    const values = Object.fromEntries(entries)
    if (entries.some((entry) => entry.length === 0) || Object.keys(values).length < entries.length) {
      const text = t(isHttp ? 'mcp.badHeaders' : 'mcp.badEnvironment')
      return { ok: false, code: 'invalid-input', message: { en: text, zh: text } }
    }
    const connection = isHttp
      ? { transport, url, headers: values }
      : { transport, command, args: linesOf(args), env: values }
    return save(name, { role, timeoutSeconds: Number(timeout), ...(connecting && { connection }) })
  }

  return (
    <ActionForm action={submit} submit={t(connecting ? 'mcp.saveAndTest' : 'common.save')}>
      {server ? (
        <Checkbox
          label={t('mcp.reconnect')}
          checked={connecting}
          onChange={({ target }) => setConnecting(target.checked)}
        />
      ) : (
        <TextField
          label={t('mcp.name')}
          hint={t('mcp.nameHint', { name: name || 'siem' })}
          data-field="name"
          value={name}
          onChange={({ target }) => setName(target.value.trim())}
          required
          {...AS_TYPED}
        />
      )}
      {takenNames.includes(name) && <Callout tone="warning">{t('mcp.taken')}</Callout>}
      {connecting && (
        <>
          <SelectField
            label={t('mcp.transport')}
            value={transport}
            onChange={({ target }) => setTransport(target.value)}
            options={[
              ['http', t('mcp.http')],
              ['stdio', t('mcp.stdio')],
            ]}
          />
          {isHttp ? (
            <TextField
              label={t('mcp.url')}
              name="url"
              placeholder="https://siem.example.com/mcp"
              required
              {...AS_TYPED}
            />
          ) : (
            <>
              <Callout tone="warning">{t(allowsStdio ? 'mcp.stdioOn' : 'mcp.stdioOff')}</Callout>
              <TextField
                label={t('mcp.command')}
                name="command"
                placeholder="/usr/local/bin/siem-mcp"
                required
                {...AS_TYPED}
              />
              <TextareaField label={t('mcp.args')} note={t('mcp.onePerLine')} name="args" {...AS_TYPED} />
            </>
          )}
          <TextareaField
            label={t(isHttp ? 'mcp.headers' : 'mcp.environment')}
            note={t('mcp.onePerLine')}
            hint={t('mcp.sealed')}
            name="pairs"
            data-field="headers env"
            placeholder={isHttp ? 'Authorization: Bearer …' : 'API_KEY=…'}
            {...AS_TYPED}
          />
        </>
      )}
      <SelectField
        label={t('mcp.role')}
        hint={t('mcp.roleHint')}
        name="role"
        defaultValue={server?.role ?? 'editor'}
        options={ROLES.map((role) => [role, t(`role.${role}`)])}
      />
      <TextField
        label={t('mcp.timeout')}
        name="timeout"
        data-field="timeoutSeconds"
        type="number"
        min={1}
        max={3600}
        defaultValue={server?.timeoutSeconds ?? 60}
        required
      />
    </ActionForm>
  )
}
