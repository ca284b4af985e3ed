#!/usr/bin/env bash
# Install everything for training and development into .venv. TORCH chooses another torch build.
source "$(dirname "$0")/environment.sh"
environment .venv dev
