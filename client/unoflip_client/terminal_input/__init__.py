"""What a terminal sends, sorted into keys, clicks and pastes. The rest of it is dropped."""
