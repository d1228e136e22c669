import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Callout } from '@/components/ui/callout'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { McpServerSummary } from '@/lib/engine/tools/mcp/servers'
import { ROLES } from '@/lib/platform/accounts/roles'

export type SaveServer = (name: unknown, change: unknown) => Promise<Outcome>

const AS_TYPED = { autoComplete: 'off', spellCheck: false }

function linesOf(text = ''): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
}

/** Changes `server`, or without it adds one. */
export function ServerForm({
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
