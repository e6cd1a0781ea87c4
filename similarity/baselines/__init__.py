"""The methods of Nanda et al. (2019), with the settings of that paper. Their input is lists of lemmas."""
