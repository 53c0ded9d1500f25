-- The warehouse's own number for the text that a note holds, such as Clarity's NOTE_CSN_ID.
create table note_versions (
    patient_id text not null,
    note_id text not null,
    version text not null,
    primary key (patient_id, note_id)
) without rowid;

-- Which FHIR resource each note came as, since one note can come as two.
create table fhir_notes (
    patient_id text not null,
    note_id text not null,
    resource text not null,
    text_digest integer not null,
    primary key (patient_id, note_id)
) without rowid;

create index fhir_notes_by_text on fhir_notes (patient_id, text_digest);

-- Texts that a later version replaced, for the evidence that points into them.
create table superseded_notes (
    patient_id text not null,
    note_id text not null,
    revision integer not null,
    date text,
    text text not null,
    unique (patient_id, note_id, revision)
);

create trigger note_leaves_chart after delete on notes begin
    update patients set note_count = note_count - 1, digest = (digest - old.digest + (1 << 56)) % (1 << 56)
    where patient_id = old.patient_id;
end;

-- The files that were imported, so that no export replaces one. A file's name may be a patient's id, hence digests.
create table imported_files (path_digest blob primary key) without rowid;

-- A run in another process may have read a chart just before its patient was withdrawn.
create trigger no_answer_after_withdrawal before insert on answers
when not exists (select 1 from patients where patient_id = new.patient_id) begin
    select raise(ignore);
end;
