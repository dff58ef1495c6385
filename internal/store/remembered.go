package store

import "encoding/json"

// Remember keeps a choice that a front end offers again the next time.
func (s Store) Remember(name string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.Update(func(tx *Tx) error {
		return tx.exec(`insert or replace into remembered (name, value) values (?, ?)`, name, string(encoded))
	})
}

// Recall reads a remembered choice. If there is none that can be read, into keeps its default.
func (s Store) Recall(name string, into any) {
	_ = s.View(func(tx *Tx) error {
		var encoded []byte
		if err := tx.tx.QueryRow(`select value from remembered where name = ?`, name).Scan(&encoded); err != nil {
			return err
		}
		return json.Unmarshal(encoded, into)
	})
}
