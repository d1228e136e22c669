-- CreateTable
CREATE TABLE "Search" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "unitId" TEXT,
    "summaryJson" TEXT NOT NULL,
    "hitsJson" TEXT NOT NULL,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Search_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Search_runId_idx" ON "Search"("runId");

-- AddForeignKey
ALTER TABLE "Search" ADD CONSTRAINT "Search_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Triage"("runId") ON DELETE CASCADE ON UPDATE CASCADE;
