'use client'

import { Upload } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { Callout } from '@/components/ui/callout'
import { FileButton } from '@/components/ui/file-button'
import { UploadInventory } from './upload-inventory'

/** A button for a file, which may also be dropped anywhere on the page. */
export function AddInventory({ replaces }: { replaces?: string }): ReactNode {
  const t = useTranslations('inventory')
  const router = useRouter()
  const [files, setFiles] = useState<File[]>([])
  const [isOver, setOver] = useState(false)
  const file = files.length === 1 ? files[0] : undefined

  useEffect(() => {
    function follow(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      setOver(event.type === 'dragover' && !file)
      if (event.type === 'drop' && !file) setFiles([...event.dataTransfer.files])
    }
    const listening = new AbortController()
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, follow, { signal: listening.signal })
    }
    return () => listening.abort()
  }, [file])

  return (
    <>
      {files.length > 1 && <Callout tone="danger">{t('dropOne')}</Callout>}
      <FileButton
        label={t(replaces ? 'replace' : 'upload')}
        variant={replaces ? 'default' : 'primary'}
        icon={<Upload />}
        multiple={false}
        onFiles={setFiles}
      />
      {isOver && (
        <div className="pointer-events-none fixed inset-2 z-50 rounded-xl border-2 border-accent border-dashed bg-accent/5" />
      )}
      {file && (
        <UploadInventory
          file={file}
          replaces={replaces}
          onClose={() => setFiles([])}
          onDone={({ id }) => {
            setFiles([])
            router.push(`/inventories/${id}`)
            router.refresh()
          }}
        />
      )}
    </>
  )
}
