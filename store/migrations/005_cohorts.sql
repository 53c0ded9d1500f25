-- The registry's own columns, in the order that they were first imported. Their cells are in `patients.attributes`.
create table patient_columns (name text not null unique);

create table cohorts (
    name text not null unique collate nocase,
    filters text not null
);
