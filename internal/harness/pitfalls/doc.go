// Package pitfalls holds only tests: one for each way in which real stores and
// processes mislead a reader. Damage costs one record, at worst one session, and never the listing.
package pitfalls
